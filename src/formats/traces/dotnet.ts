// Exceptions as .NET and its test frameworks print them.
import { formatPlace } from "../../report/places.ts";
import type { Frame } from "../../report/types.ts";
import { dedent } from "../../text/dedent.ts";
import type { Trace } from "./trace.ts";

/** NUnit numbers the first frame of a trace, xUnit.net puts the place first, and Mono adds an offset. */
const FRAME =
  /^(?:\d+\))? *(?:(?<early>\S.{0,400}?)\((?<row>\d+),\d+\): )?at (?<method>[^\s(.]+\.[^(]+)\([^)]*\)(?:\+\S+| \[0x\w+\])?(?: in (?<file>.+):(?:line )?(?<line>\d+))? ?$/;
const LIBRARY = /^(?:(?:System|Microsoft|Xunit|NUnit|FluentAssertions|Shouldly|Moq|Castle)\.|InvokeStub_)/;
/** Packages are built with this in place of their repository's folder. Mono shows a hash where it has no symbols. */
const LIBRARY_FILE = /^(?:\/_\/|<[\w ]+>)/;
const INNER_MESSAGE = /^ *-{3,}>? (?=[\w.`+]+(?:Exception|Error)\b)/;
const INNER_TRACE = /^ *(?:-{5} Inner Stack Trace|--\w+Exception$)/;
const END_OF_INNER = /^ *--- End of inner exception stack trace/;
const SILENT = /^ *(?:--- End of stack trace.*|at (?:\(wrapper |lambda_method).*|-+\^|↓ \(pos \d+\))$/;

interface Exception {
  text: string[];
  frames: Frame[];
  /** The project's methods that have no place, as after a stack overflow or in a build without symbols. */
  unplaced: Set<string>;
}

/** Whether a line is a frame with a place. */
export function isDotnetFrame(text: string): boolean {
  const { early, file } = FRAME.exec(text)?.groups ?? {};
  return (early ?? file) !== undefined;
}

/** Reads an exception's message and frames, and those of its inner exceptions. */
export function readDotnetException(lines: readonly string[]): Trace {
  const chain: Exception[] = [newException()];
  // The runtime prints the innermost exception's frames first, and the test frameworks print them last.
  let traced = lines.filter((line) => END_OF_INNER.test(line)).length;
  for (const line of lines) {
    const frame = FRAME.exec(line)?.groups;
    if (frame) addFrame(chain[Math.min(traced, chain.length - 1)], frame);
    else if (INNER_TRACE.test(line)) traced++;
    else if (END_OF_INNER.test(line)) traced--;
    else if (INNER_MESSAGE.test(line)) chain.push(newException(line.replace(INNER_MESSAGE, "")));
    else if (!SILENT.test(line)) chain.at(-1)!.text.push(line);
  }
  const [error, ...causes] = chain.map(toTrace);
  return { ...error, causes };
}

/** A test's name with its namespace and class, which NUnit and MSTest leave out, as far as its frames show them. */
export function qualifiedTestName(name: string, lines: readonly string[]): string {
  const method = /^\w+(?= ?\(|$)/.exec(name)?.[0];
  const methods = method ? lines.map((line) => plainName(FRAME.exec(line)?.groups?.method ?? "")) : [];
  const own = methods.findLast((each) => each.endsWith(`.${method}`) && !LIBRARY.test(each));
  return own ? own + name.slice(method!.length) : name;
}

/** The file of the frame that is the test's method. */
export function dotnetTestFile(id: string, frames: readonly Frame[]): string | undefined {
  const method = id.split("(", 1)[0].trim().split(".").at(-1);
  return frames.findLast(({ name, library }) => !library && name === method)?.file;
}

function newException(...text: string[]): Exception {
  return { text, frames: [], unplaced: new Set() };
}

function addFrame({ frames, unplaced }: Exception, groups: Record<string, string>): void {
  const { early, row, file = early, line = row } = groups;
  const method = plainName(groups.method);
  const library = LIBRARY.test(method) || LIBRARY_FILE.test(file ?? "");
  if (file) frames.push({ file, line: Number(line), name: method.split(".").at(-1), library });
  else if (!LIBRARY.test(method)) unplaced.add(`at ${method}`);
}

/** A lambda or an async method goes by the method that it was written in. */
function plainName(method: string): string {
  return method.trim().replace(/[.+](?:<>c\w*[.+])?<+(\w+)>.*$/, ".$1");
}

function toTrace({ text, frames, unplaced }: Exception): Trace {
  const [message = "", ...details] = dedent(frames.length > 0 ? text : [...text, ...unplaced]);
  // NUnit may print a trace twice.
  const distinct = new Map(frames.map((frame) => [formatPlace(frame), frame]));
  return { message: message.trim(), details: dedent(details), frames: [...distinct.values()] };
}
