import { dedent } from "../kit/mod.ts";
import type { Failure, Frame } from "../types.ts";

const HEADING =
  /^ {2}(Error Message|Stack Trace|Standard (?:Output|Error) Messages|Debug Traces|Additional Information Messages):$/;
/** NUnit numbers the first of a trace. */
const FRAME = /^(?:\d+\))? *at ([^\s(.]+\.[^(]+)\([^)]*\)(?:\+\S+)?(?: in (.+):line (\d+))?$/;
const LIBRARY = /^(?:System|Microsoft|Xunit|NUnit)\./;
const RETHROW = /^ *-{3,5} (?:End of (?:inner exception )?stack trace|Inner Stack Trace)/;

/** Reads the sections under a failed test's name. */
export function readDotnetFailure(body: string[]): Omit<Failure, "id"> {
  const text: string[] = [];
  const output: string[] = [];
  const frames = new Map<string, Frame>();
  const unplaced = new Set<string>();
  let section = "Error Message";
  let first = false;
  for (const line of body) {
    const heading = HEADING.exec(line)?.[1];
    // The logger indents only a section's first line.
    const content = first ? line.replace(section === "Error Message" ? /^ {3}/ : /^ /, "") : line;
    first = heading !== undefined;
    if (heading) section = heading;
    else if (section === "Error Message") text.push(content);
    else if (section !== "Stack Trace") output.push(content);
    else {
      const [frame, name, file, number] = FRAME.exec(line) ?? [];
      if (file) frames.set(`${file}:${number}`, { file, line: Number(number), name: name.split(".").at(-1) });
      else if (frame && !LIBRARY.test(name)) unplaced.add(`at ${name}`);
      else if (!frame && line.trim() && !RETHROW.test(line)) text.push(line);
    }
  }
  // A stack overflow, or a build without symbols, shows no file.
  const [message = "", ...details] = dedent(frames.size > 0 ? text : [...text, ...unplaced]);
  return { message: message.trim(), details: dedent(details), frames: [...frames.values()], output: dedent(output) };
}

/** Reads an exception that no heading divides from its trace. */
export function readDotnetTrace(lines: string[]): Omit<Failure, "id"> {
  const trace = lines.findIndex((line) => FRAME.test(line));
  return readDotnetFailure(trace < 0 ? lines : lines.toSpliced(trace, 0, "  Stack Trace:"));
}

/** Whether a line is a frame with a place. */
export function isDotnetFrame(text: string): boolean {
  return FRAME.exec(text)?.[2] !== undefined;
}

/** Whether a line opens a section of a failure. */
export function isDotnetHeading(text: string): boolean {
  return HEADING.test(text);
}
