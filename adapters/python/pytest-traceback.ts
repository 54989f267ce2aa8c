// The body of a pytest failure, in any `--tb` style that shows frames.
import {
  addSource,
  FRAME,
  isInstalled,
  parseTraceback,
  type Raised,
  splitChain,
  toFrame,
} from "../../src/formats/traces/python.ts";
import { plural } from "../../src/text/plural.ts";
import { dedent } from "../kit/mod.ts";
import type { Frame } from "../types.ts";
import { type Fault, toFault } from "./assertion.ts";
import { joinValues } from "./doctest.ts";
import { distinctFailures, splitExample } from "./hypothesis.ts";

/** The rule between two frames. */
export const FRAME_RULE = /^(?:_ ){3,}_?$/;
export const ERROR_TEXT = /^E(?: {3}| *$)/;
/** `file:7: in name` opens a short frame; `file:7: ValueError`, `file:7: ` and `file:7` close a long one. */
export const PLACE = /^((?:[A-Za-z]:)?[^\s:>][^:]*[^\s\d:]):(\d+)(?:: in (.+)|: [\w.]*|:)?$/;

const SOURCE = /^(?: {4}|> {3}|\s*$)/;
const DEFINITION = /^[> ] {3}\s*(?:async )?def (\w+)/;
const VALUE = /^[\p{ID_Continue}@.]+ += /u;
const NEXT_ARGUMENT = /, (?=\w+ = )/;
/** Values that tell only their type, and fixtures that are pytest's own. */
const OPAQUE = /^\w+ = <.*(?: at 0x[\da-f]+| id='\d+')>$|^(?:cls|request|tmp_path|tmpdir|testdir|pytester) = /i;
/** `--showlocals` pads names to ten columns, and indents them under a short frame. */
const SHORT_LOCAL = /^ {8}(?=[^=]{10})\p{ID_Continue}+ += /u;
const LOCAL_NAMED_E = /^E {10}= /;
const NOISE =
  /^(?:ImportError while importing test module '|Hint: make sure your test modules|Traceback:$|!!! Recursion (?:error )?detected| {2}Displaying first and last \d+ stack frames| {2}Pass `--full-trace` to see|\[gw\d+\] \w+ -- Python )/;
const FIXTURE_REQUEST = /^file .+, line \d+$/;
const DOCTEST_END = /:\d+: (?:DocTestFailure|UnexpectedException)$/;

/** An exception with the values that pytest shows beside its frames. */
interface RaisedWithValues extends Raised {
  /** The arguments of the last frame that fit on a line, as `name = value`. */
  lastArguments?: string[];
  /** The project's arguments that take several lines, each whole and with its name. */
  longArguments?: string[];
  /** The locals, and any unknown lines. They are no part of the message. */
  others?: string[];
}

/** A failure's body. With `members`, it only wraps those, which have causes of their own. */
export interface Body extends Fault {
  members?: Fault[];
}

/** A frame in the long style, whose place comes last. */
class LongFrame {
  name: string | undefined;
  /** Each is the lines of one value, or of several short ones. */
  readonly arguments: string[][] = [];
  readonly locals: string[][] = [];
  /** From the line marked `>` on. */
  readonly statement: string[] = [];
  /** The value that the next line may continue. */
  value: string[] | undefined;
  hasSource = false;
}

/** Reads a failure's body. `title` is its heading, where the arguments of the function that raised are wanted. */
export function readPytestTraceback(body: readonly string[], root?: string, title?: string): Body {
  const lines = body.filter((line) => !NOISE.test(line));
  if (lines.some((line) => DOCTEST_END.test(line))) return readDoctest(lines, root);
  const chain = splitChain(lines).flatMap((part): RaisedWithValues[] => {
    const isNative = !part.some((line) => ERROR_TEXT.test(line) || line.startsWith(">   ") || PLACE.exec(line)?.[3]);
    return isNative ? parseTraceback(part) : [readFrames(part)];
  });
  const fault = readChain(chain, root, title);
  const members = chain.length === 1 ? distinctFailures(chain[0]) : undefined;
  return members ? { ...fault, members: members.map((member) => readChain(member, root)) } : fault;
}

function readChain(chain: readonly RaisedWithValues[], root?: string, title?: string): Fault {
  const [raised, example] = splitExample(chain.at(-1)!);
  const fault = toFault([...chain.slice(0, -1), raised], root);
  // Where code crashed, examples would set apart failures that have one cause.
  const isAssertion = /^(?:assert |AssertionError)/.test(fault.message);
  fault.details = [
    ...fault.details ?? [],
    ...isAssertion ? example : [],
    ...chain.flatMap(({ others = [] }) => others),
  ];
  const said = [fault.message, ...fault.details ?? []].join("\n");
  const short = title === undefined ? [] : argumentsToShow(chain.at(-1)!, title, said);
  // Among the details, arguments would set apart failures that have one cause.
  const long = chain.flatMap(({ longArguments = [] }) => longArguments);
  return { ...fault, output: [...isAssertion ? [] : example, ...short, ...long] };
}

function readFrames(lines: readonly string[]): RaisedWithValues {
  const frames: Frame[] = [];
  const error: string[] = [];
  const kept: string[] = [];
  const longArguments: string[] = [];
  const locals: { frame: Frame; value: string[] }[] = [];
  const listsFixtures = lines.some((line) => FIXTURE_REQUEST.test(line));
  let lastArguments: string[] = [];
  let libraryLines = 0;
  let long = new LongFrame();
  let short: Frame | undefined;
  // A short frame's source ends at the error, and its locals follow that.
  let ownerOfLocals: Frame | undefined;

  function closeFrame(frame: Frame): void {
    frames.push(frame);
    // pytest marks its list of fixtures as it does a statement.
    for (const line of listsFixtures ? [] : long.statement) addSource(frame, line);
    const tall = (values: string[][]) => values.filter((value) => value.length > 1 && isNews(value)).flat();
    if (isInstalled(frame.file)) libraryLines += tall(long.arguments).length;
    else for (const line of tall(long.arguments)) longArguments.push(line);
    for (const value of long.locals) locals.push({ frame, value });
    const oneLiners = long.locals.length > 0 ? [] : long.arguments.filter(({ length }) => length === 1);
    lastArguments = oneLiners.flatMap(([line]) => line.split(NEXT_ARGUMENT));
    long = new LongFrame();
  }

  for (const [index, line] of lines.entries()) {
    const place = PLACE.exec(line);
    if (isErrorText(line, lines[index - 1])) {
      error.push(line.slice(1));
      short = long.value = undefined;
    } else if (place) {
      closeFrame(toFrame(place[1], place[2], place[3] ?? long.name));
      short = ownerOfLocals = place[3] ? frames.at(-1) : undefined;
    } else if (FRAME_RULE.test(line)) short = ownerOfLocals = long.value = undefined;
    else if (ownerOfLocals && SHORT_LOCAL.test(line)) {
      long.value = [line.trimStart().replace(/ +/, " ")];
      locals.push({ frame: ownerOfLocals, value: long.value });
    } else if (VALUE.test(line) && !(ownerOfLocals && long.value)) {
      // Before the source stand the arguments. After it stand the locals, which the user asked for.
      long.value = [long.hasSource ? line.replace(/ +/, " ") : line];
      (long.hasSource ? long.locals : long.arguments).push(long.value);
    } else if (long.value && !endsValue(line, lines[index + 1])) {
      if (line !== "") long.value.push(line);
    } else if (SOURCE.test(line)) {
      long.value = undefined;
      long.name ??= DEFINITION.exec(line)?.[1];
      long.hasSource ||= line !== "" && !short;
      if (short) addSource(short, line);
      else if (line.startsWith(">") || long.statement.length > 0) long.statement.push(line.replace(/^>/, " "));
    } else if (!(listsFixtures && (FIXTURE_REQUEST.test(line) || line.startsWith("  ")))) kept.push(line);
  }
  // The output ended inside a frame.
  for (const line of [...long.arguments, ...long.locals].flat()) longArguments.push(line);
  const shown = locals.filter(({ value }) => isNews(value));
  const ownLocals = shown.flatMap(({ frame, value }) => frame.library ? [] : value);
  for (const { frame, value } of shown) if (frame.library && value.length > 1) libraryLines += value.length;
  if (libraryLines > 0) longArguments.push(`… ${plural(libraryLines, "line")} of values in libraries`);
  const text = dedent(error);
  // A syntax error names its place in its text.
  const inner = FRAME.test(text[0] ?? "") ? parseTraceback(text)[0] : { frames: [], text };
  const parts = text.length > 0
    ? { text: inner.text, others: [...ownLocals, ...kept] }
    : { text: kept, others: ownLocals };
  return { frames: [...frames, ...inner.frames], ...parts, lastArguments, longArguments };
}

/** A local named `E` looks like a line of the error, but a blank line parts it from those. */
function isErrorText(line: string, previous = ""): boolean {
  return ERROR_TEXT.test(line) && (!LOCAL_NAMED_E.test(line) || ERROR_TEXT.test(previous));
}

/** syrupy's fixture prints as the whole stored value, of which the message has the diff. */
function isNews([first]: readonly string[]): boolean {
  return !first.startsWith("snapshot = ");
}

/** A value may hold blank and indented lines, so only a blank line before a function's source ends it. */
function endsValue(line: string, next = ""): boolean {
  return line.startsWith(">   ") || (line === "" && /^(?: {4} *(?:@|(?:async )?def )|> {3})/.test(next));
}

/**
 * The arguments of the project's function in which a traceback ends, as one line. Those of a test are fixtures, or
 * stand in its name, unless pytest had to number them there: `test_load[config0]`.
 */
function argumentsToShow({ frames, lastArguments = [] }: RaisedWithValues, title: string, said: string): string[] {
  const frame = frames.at(-1);
  if (!frame || frame.library) return [];
  const isTest = frame.name !== undefined && title.includes(frame.name);
  const words = title.slice(title.indexOf("[") + 1).match(/\w+/g);
  const numbered = new Set(words?.map((word) => word.replace(/\d{1,6}$/, "#")));
  const shown = lastArguments.filter((argument) => {
    const name = argument.slice(0, argument.indexOf(" "));
    const value = argument.slice(name.length + " = ".length);
    const isSaid = said.includes(value.length > 3 ? value : argument);
    return !OPAQUE.test(argument) && (!isTest || numbered.has(`${name}#`)) && !isSaid;
  });
  return shown.length > 0 ? [shown.join(", ")] : [];
}

function readDoctest(lines: readonly string[], root?: string): Fault {
  const end = lines.findIndex((line) => DOCTEST_END.test(line));
  const place = PLACE.exec(lines[end]);
  // The numbered lines are the docstring up to the example that failed.
  const isNumbered = (line: string) => /^\d{3,}(?: |$)/.test(line);
  const example = lines.slice(0, end).findLastIndex((line) => /^\d{3,} +>>> /.test(line));
  const rest = lines.filter((line, index) => index !== end && line !== "" && !(index <= example && isNumbered(line)));
  const where = { file: place?.[1], line: place ? Number(place[2]) : undefined };
  const source = example < 0 ? [] : [lines[example].replace(/^\d+ +/, "")];
  const raised = rest.findIndex((line) => line.startsWith("UNEXPECTED EXCEPTION: "));
  if (raised >= 0 && rest[raised + 1]?.startsWith("Traceback ")) {
    const fault = toFault(parseTraceback(rest.slice(raised + 1)), root);
    return {
      ...fault,
      ...where,
      statement: [...source.map((line) => line.slice(">>> ".length)), ...rest.slice(0, raised)],
    };
  }
  const [message = "", ...details] = [...source, ...joinValues(rest)];
  return { ...where, message, details };
}
