// Tracebacks as Python prints them: chains, exception groups and syntax errors.
import { posix } from "node:path";
import { groupBy } from "../../collections.ts";
import { formatPlace, sharedFolder } from "../../report/places.ts";
import type { Cause, Frame } from "../../report/types.ts";
import { dedent } from "../../text/dedent.ts";
import { firstOwnFrame, type FoundTrace, type Trace } from "./trace.ts";

/** One exception of a chain. */
export interface Raised {
  /** Outermost first, as Python prints them. */
  frames: Frame[];
  /** The exception's type and message, on one or more lines. */
  text: string[];
  /** For an exception group, the chain of each member. `text` describes them too. */
  members?: Raised[][];
}

/** A frame of a traceback or, without the second comma, of a stack dump. */
export const FRAME = /^ {2}File "([^"]+)", line (\d+)(?:,? in (.+))?$/;
/** The marks under a statement. */
export const CARETS = /^ +[~^]+ *$/;

const OPENING = /^(?:Exception Group )?Traceback \(most recent call last\):$/;
const CHAIN_LINK =
  /^(?:The above exception was the direct cause of the following exception|During handling of the above exception, another exception occurred):$/;
const SOURCE = /^(?: {4}| {2}\[Previous line repeated \d+ more times?\]$)/;
const EXCEPTION = /^(?:(?:[\w<>]+\.)+\w+|_?[A-Z]\w*|error)(?::(?: |$)|$)/;
const GROUP_OPENING = /^ {2}\+ Exception Group Traceback /;
const GROUP_RULE = /^ +\+(?:-\+)?-{16}(?: (\d+|\.\.\.) )?-+$/;
const GROUP_MARGIN = /^ +[|+](?: |$)/;
const THREAD_HEADING = /^~+ Stack of .* ~+$/;
/** How many lines of a message may stand between an exception's first line and the link to the next. */
const MAX_MESSAGE_LINES = 20;

const INSTALLED =
  /[\\/](?:site|dist)-packages[\\/]|[\\/]lib(?:64)?[\\/]py(?:thon|py)\d|\\Lib\\|^<|\/bin\/(?:pytest|pip[\d.]*)$|(?:env\d*|\.local)\/bin\/[^/]+$/;
const TYPED_PROGRAM = /^<(?:string|stdin|python-input-\d+)>$/;
const CYTHON = /^(\w+)\/.*\.(?:pyx|pxi|pxd|tp)$/;
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests?|conftest)\.py$/;
/** A folder that holds many projects, so that two files which share no more than this are unrelated. */
const SHARED_FOLDER =
  /^\/(?:(?:opt|srv|mnt|home|Users|(?:var\/)?tmp)\/|(?:root|(?:home|Users)\/[^/]+)\/(?:(?:src|code|projects|repos|work|dev|git)\/)?)?$/i;

/** Reads a traceback with its chain. It may be indented, as pip's are, or lack its first lines, as behind `tail`. */
export function readPythonTrace(lines: readonly string[], start: number, root?: string): FoundTrace | undefined {
  const first = lines[start] ?? "";
  const indent = " ".repeat(Math.max(0, first.search(/\S/) - (/^ +(?:File "|\+ )/.test(first) ? 2 : 0)));
  const at = (index: number) => lines[index]?.startsWith(indent) ? lines[index].slice(indent.length) : lines[index];
  let end = exceptionEnd(at, start);
  if (end === undefined) return;
  for (let next = linkedEnd(at, end); next !== undefined; next = linkedEnd(at, end)) end = next;
  const chain = parseTraceback(Array.from({ length: end - start }, (_, index) => at(start + index)!));
  return { trace: toTrace(chain, root), end };
}

type LineAt = (index: number) => string | undefined;

/** The end of one exception: its frames and the first line of its message, or a whole group. */
function exceptionEnd(at: LineAt, start: number): number | undefined {
  const isAt = (index: number, ...patterns: RegExp[]) => patterns.some((pattern) => pattern.test(at(index) ?? ""));
  let end = start;
  if (isAt(start, GROUP_OPENING)) {
    while (isAt(end, GROUP_MARGIN, GROUP_RULE)) end++;
    return isAt(end - 1, GROUP_RULE) ? end : undefined;
  }
  if (isAt(end, OPENING)) end++;
  if (!isAt(end, FRAME)) return;
  while (isAt(end, FRAME, SOURCE)) end++;
  return isAt(end, EXCEPTION) ? end + 1 : undefined;
}

/** The end of the exception that the one before `from` led to. */
function linkedEnd(at: LineAt, from: number): number | undefined {
  for (let index = from; index <= from + MAX_MESSAGE_LINES; index++) {
    const line = at(index) ?? "";
    if (CHAIN_LINK.test(line)) return exceptionEnd(at, index + 2);
    if (OPENING.test(line) || FRAME.test(line)) return;
  }
}

/** Takes apart lines that are known to be one traceback. Causes come first. */
export function parseTraceback(lines: readonly string[]): Raised[] {
  return splitChain(lines).map((part) =>
    part.some((line) => GROUP_OPENING.test(line)) ? parseGroup(part) : parse(part)
  );
}

/** Splits a traceback into the lines of each exception, causes first. */
export function splitChain(lines: readonly string[]): string[][] {
  const parts: string[][] = [[]];
  for (const line of lines) {
    if (CHAIN_LINK.test(line)) parts.push([]);
    else parts.at(-1)!.push(line);
  }
  return parts;
}

function parse(lines: readonly string[]): Raised {
  const frames: Frame[] = [];
  // Whatever broke into the frames is kept, but must not pass for the message.
  const strays: string[] = [];
  let text: string[] = [];
  let quoted = false;
  for (const line of lines) {
    // An exception's message may hold a traceback of its own, as from another process.
    quoted ||= frames.length > 0 && text.length > 0 && line.includes("Traceback (most recent call last)");
    const frame = quoted ? null : FRAME.exec(line);
    if (frame) {
      frames.push(toFrame(frame[1], frame[2], frame[3]));
      for (const stray of text) strays.push(stray);
      text = [];
    } else if (quoted) text.push(line);
    else if (OPENING.test(line)) continue;
    else if (text.length === 0 && frames.length > 0 && SOURCE.test(line)) addSource(frames.at(-1)!, line);
    else if (text.length > 0 || line !== "") text.push(line);
  }
  return { frames, text: [...dedent(text), ...strays] };
}

/** The members of an exception group, nested ones too, become lines of its text. */
function parseGroup(lines: readonly string[]): Raised {
  const parts = [{ label: "", lines: [] as string[] }];
  for (const line of lines) {
    const rule = GROUP_RULE.exec(line);
    if (!rule) parts.at(-1)!.lines.push(line.replace(GROUP_MARGIN, ""));
    else if (rule[1]) parts.push({ label: rule[1], lines: [] });
  }
  const group = parse(parts[0].lines);
  const members = parts.slice(1).map(({ label, lines }) => ({ label, chain: splitChain(lines).map(parse) }));
  // Tasks often fail alike.
  const alike = groupBy(members, ({ chain }) => chain.toReversed().flatMap(describe).join("\n"));
  const described = [...alike.values()].flatMap((same) => {
    // A cause has its member's label too, since the lines between them may be cut.
    const labels = same.map(({ label }) => label).join(", ");
    return same[0].chain.toReversed().map(describe).flatMap((
      [first, ...details],
    ) => [`${labels}: ${first}`, ...details]);
  });
  return { frames: group.frames, text: [...group.text, ...described], members: members.map(({ chain }) => chain) };
}

/** An exception of a chain as lines of text: `KeyError: 'id' at shop/cart.py:7`. */
function describe({ frames, text }: Raised, depth: number): string[] {
  const [message, ...details] = text.filter((line) => line.trim() !== "");
  const places = new Set(frames.filter(({ library }) => !library).map(formatPlace).reverse());
  return [
    `${depth > 0 ? "caused by " : ""}${message}${places.size > 0 ? ` at ${[...places].join(" < ")}` : ""}`,
    ...details,
  ];
}

export function toFrame(file: string, line: string, name?: string): Frame {
  return { file, line: Number(line), name: name === "<module>" ? undefined : name, library: isInstalled(file) };
}

/** Adds a line that stands under a frame to its statement. */
export function addSource(frame: Frame, line: string): void {
  if (line.startsWith("    ") && line !== "    ???" && !CARETS.test(line)) (frame.statement ??= []).push(line);
}

/** Whether a file belongs to Python or to an installed package. */
export function isInstalled(file: string): boolean {
  return INSTALLED.test(file);
}

/** Joins a chain, whose last exception is the error. A cause keeps only the frames that were not shown before. */
export function toTrace(chain: readonly Raised[], root?: string): Trace {
  const [last, ...earlier] = chain.filter(({ frames, text }) => frames.length + text.length > 0).reverse();
  if (!last) return { message: "", frames: [] };
  const isCheckout = markLibraries([last, ...earlier].flatMap(({ frames }) => frames), root);
  const shown = new Set(last.frames.map(formatPlace));
  const causes = earlier.map((raised): Cause => {
    const frames = raised.frames.filter((frame) => !shown.has(formatPlace(frame)));
    for (const frame of frames) shown.add(formatPlace(frame));
    return toCause({ ...raised, frames });
  });
  const error = toCause(last);
  if (root && /Group: /.test(error.message)) {
    error.details = error.details.map((line) =>
      line.replaceAll(` at ${root}/`, " at ").replaceAll(` < ${root}/`, " < ")
    );
  }
  // A checkout may be the user's own work too, so the place where it raised stays in sight.
  const innermost = last.frames.at(-1);
  if (innermost && isCheckout(innermost)) error.details.push("", `raised at ${formatPlace(innermost)}`);
  const { statement } = firstOwnFrame(error.frames) ?? {};
  return { ...error, statement, causes: causes.length > 0 ? causes : undefined };
}

function toCause({ frames, text }: Raised): Required<Cause> {
  // NumPy begins its messages with a line break.
  const joins = /^[\w.]+: ?$/.test(text[0] ?? "") && Boolean(text[1]?.trim());
  const [message = "", ...details] = joins ? [`${text[0].trimEnd()} ${text[1]}`, ...text.slice(2)] : text;
  // A comprehension, or a function that calls itself, is on the stack twice with one place.
  const distinct = frames.filter((frame, index) =>
    index === 0 || formatPlace(frames[index - 1]) !== formatPlace(frame)
  );
  for (const frame of distinct) frame.statement &&= dedent(frame.statement);
  return { message, details, frames: distinct.reverse() };
}

/**
 * Settles the frames whose path alone does not tell whose they are. `frames` starts with the program's entry.
 * Returns the test for a frame in a checkout of other code, such as a framework on `PYTHONPATH`.
 */
function markLibraries(frames: readonly Frame[], root: string | undefined): (frame: Frame) => boolean {
  const files = new Set(frames.filter(({ file, library }) => !library && !CYTHON.test(file)).map(({ file }) => file));
  const checkouts = findCheckouts([...files], root);
  const ownFolders = new Set([...files].flatMap((file) => checkouts.has(file) ? [] : file.split("/")));
  for (const frame of frames) {
    // Compiled modules name their source from their package's folder on, wherever that is installed.
    const cythonPackage = CYTHON.exec(frame.file)?.[1];
    if (cythonPackage) frame.library = !ownFolders.has(cythonPackage);
    else if (checkouts.has(frame.file)) frame.library = true;
    // Further in, `<string>` is also the name of generated code.
    else if (TYPED_PROGRAM.test(frame.file)) frame.library = frame.file !== frames[0].file;
  }
  return ({ file }) => checkouts.has(file);
}

/** The files that lie apart from the project, which is the working folder if the trace is in it, or else the test's. */
function findCheckouts(files: readonly string[], root: string | undefined): Set<string> {
  const resolve = (file: string) => file.startsWith("/") || !root ? file : posix.join(root, file);
  const inRoot = root && files.some((file) => resolve(file).startsWith(`${root}/`));
  const anchor = inRoot ? `${root}/` : files.find((file) => TEST_FILE.test(file))?.replace(/(?:\btests?\/)?[^/]+$/, "");
  if (!anchor?.startsWith("/") || (!inRoot && SHARED_FOLDER.test(anchor))) return new Set();
  // pytest names one folder both by a relative path and by an absolute one.
  const localFolders = new Set(files.flatMap((file) => /^(\w+)\//.exec(file)?.[1] ?? []));
  return new Set(files.filter((file, index) => {
    const path = resolve(file);
    if (index === 0 || TEST_FILE.test(file) || path.startsWith(anchor)) return false;
    return SHARED_FOLDER.test(sharedFolder([path, anchor])) && !file.split("/").some((name) => localFolders.has(name));
  }));
}

/** Text that holds tracebacks, as a log does, without their library frames and carets. */
export function withoutLibraryFrames(lines: readonly string[]): string[] {
  let frame: string | undefined;
  const kept = lines.filter((line) => {
    frame = FRAME.exec(line)?.[1] ?? (line.startsWith("    ") ? frame : undefined);
    return frame === undefined || !(isInstalled(frame) || CARETS.test(line));
  });
  // pytest-timeout dumps every thread, each under a heading.
  return kept.filter((line, index) => !THREAD_HEADING.test(line) || FRAME.test(kept[index + 1] ?? ""));
}
