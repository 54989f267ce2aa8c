import { dedent } from "../helpers/dedent.ts";
import type { Failure, Frame } from "../types.ts";

const HEADING =
  /^ {2}(Error Message|Stack Trace|Standard (?:Output|Error) Messages|Debug Traces|Additional Information Messages):$/;
/** Frames without a file are the runtime's and the libraries'. NUnit numbers the first of a trace. */
const FRAME = /^(?:\d+\))? +at ([^\s(]+)\([^)]*\)(?:\+\S+)?(?: in (.+):line (\d+))?$/;
const RETHROW = /^ *--- End of (?:inner exception )?stack trace/;

/** Reads the sections under a failed test's name. */
export function readDotnetFailure(body: string[]): Omit<Failure, "id"> {
  const text: string[] = [];
  const output: string[] = [];
  const frames = new Map<string, Frame>();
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
      else if (!frame && line.trim() && !RETHROW.test(line)) text.push(line);
    }
  }
  const [message = "", ...details] = dedent(text);
  return { message: message.trim(), details: dedent(details), frames: [...frames.values()], output: dedent(output) };
}

/** Whether a line opens one of those sections. */
export function isDotnetHeading(text: string): boolean {
  return HEADING.test(text);
}
