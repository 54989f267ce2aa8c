import type { Cause, Frame } from "../../report/types.ts";
import type { Trace, TraceReader } from "./trace.ts";

/** Its groups are the thread, and either the place or the words of a stack overflow. */
export const PANIC = /^thread '([^']*)' (?:\(\d+\) )?(?:panicked at (.+)|(has overflowed its stack))$/;
export const BACKTRACE_HINT = /^ {0,2}note: (?:[Rr]un with `RUST_BACKTRACE=1`|Some details are omitted)/;
const SYMBOL = /^ {0,5}\d{1,4}: (?: {0,18}0x[\da-f]+ - )?(\S.*)$/;
const SYMBOL_PLACE = /^ {8,40}at (.+?):(\d+)(?::\d+)?$/;

const BACKTRACE = /^[Ss]tack backtrace:$/;
/** A cause as anyhow and eyre list it: numbered where there are several. */
const CAUSE = /^ {3,4}(?:\d+: )?(\S.*)$/;
const LIBRARY =
  /^\/rustc\/|^\/rust\/deps\/|^library\/|[\\/]rustlib[\\/]src[\\/]|[\\/](?:registry[\\/]src|git[\\/]checkouts)[\\/]/;
/** Tells the runtime's functions in a build without debug information, whose frames have no place. */
const RUNTIME_SYMBOL = /^(?:<.* as (?:std|core)::|_|rust_|[\w<>]+$)/;
const RUNTIME_CRATE =
  /^<?(?:std|core|alloc|test|anyhow|eyre|backtrace|tokio|futures_(?:core|executor|lite|util)|async_(?:std|io|task|executor)|actix_rt)::/;
const CLOSURE = /::\{\{?closure(?:#0)?\}\}?$/;
/** How far below its first line the end of a message is looked for. */
const MESSAGE_LINES = 60;

/** Reads a panic, or the error that `main` returned if it has causes or a backtrace. */
export const readRustTrace: TraceReader = (printed, start) => {
  // Cargo indents what a build script has printed.
  const lines = printed[start].startsWith("  thread '") ? printed.map((text) => text.replace(/^ {2}/, "")) : printed;
  const thread = PANIC.exec(lines[start])?.[1];
  if (thread === undefined && !lines[start].startsWith("Error: ")) return;
  const end = thread === undefined ? endOfError(lines, start) : endOfPanic(lines, start);
  if (end === undefined) return;
  const own = lines.slice(start, end);
  if (thread === undefined) return { trace: parseRustError(own), end };
  const trace = parseRustPanic(own);
  return { trace: { ...trace, message: `thread '${thread}' panicked: ${trace.message}` }, end };
};

/** Whether a file belongs to the standard library or to a downloaded crate. */
export function isRustLibrary(file: string): boolean {
  return LIBRARY.test(file);
}

/** Reads lines that are known to be one panic, from its heading on. The place that it names is its first frame. */
export function parseRustPanic(lines: readonly string[]): Trace {
  const [, , heading, overflow] = PANIC.exec(lines[0])!;
  const { rest, frames } = takeBacktrace(lines.slice(1));
  if (overflow) return { message: overflow, details: rest, frames };
  const place = takePlace(heading, rest);
  const causes = takeCauses(rest);
  const [message = "panicked", ...details] = rest.slice(Math.max(0, rest.findIndex((text) => text.trim())));
  return { message: message.trim(), details, causes, frames: place ? startAt(place, frames) : frames };
}

/** Reads lines that are known to be one returned error, from its `Error:` on. */
export function parseRustError(lines: readonly string[]): Trace {
  const { rest, frames } = takeBacktrace(lines);
  const causes = takeCauses(rest);
  const [message, ...details] = rest.filter(Boolean);
  return { message, details, causes, frames };
}

/** Takes the backtraces out of some lines. The frames are the first one's. */
export function takeBacktrace(lines: readonly string[]): { rest: string[]; frames: Frame[] } {
  const rest: string[] = [];
  const frames: Frame[] = [];
  let traces = 0;
  let name: string | undefined;
  for (const [index, text] of lines.entries()) {
    // Another thread's print may have interrupted the trace.
    const goesOn = name !== undefined || (traces > 0 && SYMBOL_PLACE.test(lines[index + 1] ?? ""));
    const symbol = goesOn ? SYMBOL.exec(text) : null;
    const place = name === undefined ? null : SYMBOL_PLACE.exec(text);
    if (BACKTRACE.test(text)) {
      traces++;
      name = "";
    } else if (symbol) {
      name = symbol[1].replace(/::h[\da-f]{16}$/, "");
      const isPlaced = SYMBOL_PLACE.test(lines[index + 1] ?? "");
      const library = RUNTIME_SYMBOL.test(name) || RUNTIME_CRATE.test(name);
      if (traces === 1 && !isPlaced) frames.push({ file: "", name, library });
    } else if (place) {
      const file = place[1].replace(/^\.[\\/]/, "");
      const library = isRustLibrary(file) || !file.endsWith(".rs");
      if (traces === 1) frames.push({ file, line: Number(place[2]), name, library });
    } else {
      name = undefined;
      if (!BACKTRACE_HINT.test(text)) rest.push(text);
    }
  }
  // The closure around a test is the harness's, though it points at the test's signature.
  const calls = frames.filter((frame, index) => !isClosureOf(frame, frames[index - 1]));
  return { rest, frames: joinAsyncBody(calls) };
}

function isClosureOf({ name = "" }: Frame, owner: Frame | undefined): boolean {
  return CLOSURE.test(name) && name.replace(CLOSURE, "") === owner?.name;
}

/**
 * A macro such as `#[tokio::test]` moves a function's body into a closure and blocks on it. The function's own frame
 * then points at its last statement, which may never have run, so the closure takes its name and stands for it.
 */
function joinAsyncBody(frames: Frame[]): Frame[] {
  const outer = frames.findLastIndex(({ library }) => !library);
  const callee = frames[outer - 1];
  if (!callee?.library || !callee.name!.includes("::block_on")) return frames;
  const body = frames.findLastIndex((frame, index) => index < outer && isClosureOf(frame, frames[outer]));
  if (body < 0) return frames;
  return frames.with(body, { ...frames[body], name: frames[outer].name }).toSpliced(outer, 1);
}

/** Only a hint or a backtrace shows where a message ends. Without one, a single line is sure to be part of it. */
function endOfPanic(lines: readonly string[], start: number): number | undefined {
  if (lines[start].endsWith("its stack")) return;
  for (let index = start + 1; index < Math.min(lines.length, start + MESSAGE_LINES); index++) {
    if (PANIC.test(lines[index])) break;
    if (BACKTRACE_HINT.test(lines[index]) || lines[index] === "stack backtrace:") return endOfBacktrace(lines, index);
  }
  return lines[start].endsWith(":") && start + 1 < lines.length ? start + 2 : undefined;
}

function endOfError(lines: readonly string[], start: number): number | undefined {
  let end = start + 1;
  if (lines[end] === "" && lines[end + 1] === "Caused by:") {
    for (end += 2; /^ {3}/.test(lines[end] ?? "");) end++;
  }
  if (lines[end] === "" && BACKTRACE.test(lines[end + 1] ?? "")) return endOfBacktrace(lines, end + 1);
  return end > start + 3 ? end : undefined;
}

function endOfBacktrace(lines: readonly string[], start: number): number {
  let end = start;
  if (BACKTRACE.test(lines[end])) {
    for (end++; SYMBOL.test(lines[end] ?? "") || SYMBOL_PLACE.test(lines[end] ?? "");) end++;
  }
  return BACKTRACE_HINT.test(lines[end] ?? "") ? end + 1 : end;
}

/** Takes the list under `Caused by:` out of some lines. */
function takeCauses(lines: string[]): Cause[] {
  const start = lines.indexOf("Caused by:");
  if (start < 0 || !CAUSE.test(lines[start + 1] ?? "")) return [];
  const causes: Required<Omit<Cause, "frames">>[] = [];
  let end = start + 1;
  for (; lines[end]?.startsWith("   "); end++) {
    const opens = causes.length === 0 || /^ {3,4}\d+: \S/.test(lines[end]);
    if (opens) causes.push({ message: CAUSE.exec(lines[end])![1], details: [] });
    else causes.at(-1)!.details.push(lines[end].trim());
  }
  lines.splice(start, end - start);
  return causes;
}

/** Before Rust 1.73 the message stood in quotes before the place; it is then moved into `lines`. */
function takePlace(heading: string, lines: string[]): Frame | undefined {
  let place = heading;
  if (heading.startsWith("'")) {
    lines.unshift(heading.slice(1));
    const last = lines.findIndex((text) => /', \S+:\d+$/.test(text.slice(-400)));
    if (last < 0) return undefined;
    const cut = lines[last].lastIndexOf("', ");
    place = lines[last].slice(cut + 3);
    lines[last] = lines[last].slice(0, cut);
  }
  const [, file, line] = /^(.+):(\d+):\d+:?$/.exec(place) ?? [];
  return file ? { file, line: Number(line), library: isRustLibrary(file) } : undefined;
}

/** The frames from a panic's place outwards. A helper that tracks its caller has frames above that place. */
function startAt(place: Frame, frames: Frame[]): Frame[] {
  const isPlace = ({ file, line }: Frame) =>
    line === place.line && (file.endsWith(place.file) || place.file.endsWith(file));
  const top = place.library ? -1 : frames.findIndex(isPlace);
  if (top < 0) return [place, ...frames];
  // A panic's path starts at the workspace, and a frame's at the package.
  const { file, name } = frames[top];
  const member = place.file.endsWith(file) ? place.file.slice(0, -file.length) : "";
  const callers = frames.slice(top + 1).map((frame) =>
    frame.library || /^(?:$|[\\/]|[A-Za-z]:)/.test(frame.file) ? frame : { ...frame, file: member + frame.file }
  );
  // The runtime's own frames above the place are kept only to be counted.
  return [{ ...place, name }, ...callers, ...frames.slice(0, top).filter(({ library }) => library)];
}
