// Errors as Node, Bun, Deno and their test runners print them.
import { formatPlace } from "../../report/places.ts";
import type { Cause, Frame } from "../../report/types.ts";
import { anyOf } from "../../text/any-of.ts";
import { dedent } from "../../text/dedent.ts";
import { firstOwnFrame, type FoundTrace, type Trace } from "./trace.ts";

/** One error of a chain, taken apart. */
export interface PrintedError {
  /** Its message: the lines that are no frame, source or property. */
  text: string[];
  frames: Frame[];
  statement?: string[];
  /** The lines of each property, by name. */
  properties: Map<string, string[]>;
}

const V8_FRAME = /^\s*at (\S.*)$/;
const VITEST_FRAME = /^ ❯ (\S.*)$/;
const POSITION = /:(\d+)(?::(\d+))?$/;
const WITHOUT_PLACE = /(?:^|\()(?:<anonymous>|native|unknown(?: location)?|index \d+)\)?$/;
const ELISION = /^\s*\.\.\. (?:\d+ lines matching cause stack trace|collapsed \d+ duplicate lines.*) \.\.\.$/;
/** The names that a runner gives to a test's body. */
const NAMELESS = /<anonymous>|^(?:Object|Module|Context|TestContext|SuiteContext)\.(?:fn|default)$/;
const INSTALLED = /(?:^|[\\/])(?:node_modules|\.yarn|\.pnp\.\w+|deno[\\/]npm)(?:[\\/]|$)/;
/** Installed packages, modules loaded by URL, and the runtime's own code. A page's scripts come from localhost. */
const LIBRARY = anyOf(
  INSTALLED,
  /^(?:node|ext|bun|jsr|npm|data|wasm):|^https?:\/\/(?!localhost|127\.)|^internal\/.*\.js$|^native$|^</,
);

const ORIGIN = /^(\S.*):(\d+)$/;
const GUTTER = /^ {0,24}(?:> {1,8})?(?:(\d{1,7}) {0,2})?\|(?: |$)|^(\d{1,7}): /;
const MARKED = /^ *> +\d+ \|/;
const CARET = /^ *(?:\| *)?[\^~]+ *$/;
const CAUSE = /^\s*(?:Caused by:|\[cause\]:|Cause:$) ?/;
/** A cause that was assigned to an error is printed as an ordinary property, without brackets. */
const ASSIGNED_CAUSE = /^cause: (?=[A-Z].*[^{]$)/;
const PROPERTY = /^([\w$]+|\[[\w()., ]+\]|'[^']*'):(?: |$)/;
/** A property with a value that the message may hold too. */
const SAID_VALUE = /^(?!actual|expected|operator)\w+: '(?:file:\/\/)?(.{4,})',?$|^port: (\d{4,5}),?$/;
const BOOKKEEPING = /^(?:generatedMessage|diff|showDiff|requireStack|errno)$/;
const LOADER_CODE = /^code: '(?:ERR_ASSERTION|ERR_TEST_FAILURE|(?:ERR_)?MODULE_NOT_FOUND)',?$/;
const HEADLINE = /^(?:error: |Uncaught |\[?(?:[A-Z][\w$.]{0,80})?(?:Error|Exception)(?: \[\w+\])?(?:: |$))/;
/** `console.error("failed:", error)` and loggers put words before an error. */
const LOGGED_HEADLINE = / (?:[A-Z]\w{0,80})?Error(?: \[\w+\])?: /;
/** An error's class may have any name, which only a frame directly below shows to be one. */
const NAMED_HEADLINE = /^[A-Z]\w{1,80}(?: \[\w+\])?: /;
const BUFFER = /^(\w+): (?:<Buffer((?: [\da-f]{2})*)>|Buffer\(\d+\) \[Uint8Array\] \[([\d,\s]*)\]),?$/;
const NEXT_STACK = /^(?:Caused by: |Emitted 'error' event )/;
/** An HTTP client's error holds its whole connection, of which a few fields tell what was asked and answered. */
const CONNECTION = /^(?:config|request|response|req|res|socket|connection|client)$/;
const TELLING_FIELD = /^(?:method|baseURL|url|path|status(?:Code|Text|Message)?|data|body|text|message)$/;
const LONG_PROPERTY_LINES = 20;
const VERSION = /^(?:Node\.js v\d\S*|Bun v\d\S* \(.*\))$/;
const MAX_CAUSES = 10;
/** How far below an error's first line its first frame may stand. */
const MAX_MESSAGE_LINES = 60;

/** Reads an error with its stack, and for an uncaught one the source above it and the runtime's version below. */
export function readNodeTrace(lines: readonly string[], start: number): FoundTrace | undefined {
  const ends = [start];
  // Bun prints each cause as an error of its own, with an excerpt.
  do {
    const end = errorEnd(lines, ends.at(-1)!);
    if (end === undefined) break;
    ends.push(end);
  } while (lines[ends.at(-1)!] === "" && GUTTER.test(lines[ends.at(-1)! + 1] ?? "") && ends.length <= MAX_CAUSES);
  if (ends.length === 1) return;
  const chain = ends.slice(1).flatMap((end, index) => parseError(lines.slice(ends[index], end)));
  const end = ends.at(-1)!;
  return { trace: toTrace(chain), end: lines[end] === "" && VERSION.test(lines[end + 1] ?? "") ? end + 2 : end };
}

function errorEnd(lines: readonly string[], start: number): number | undefined {
  let head = lines[start] === "" && GUTTER.test(lines[start + 1] ?? "") ? start + 1 : start;
  if (originAt(lines, head)) head += lines[head + 3] === "" ? 4 : 3;
  else if (GUTTER.test(lines[head] ?? "")) {
    const caret = lines.slice(head, head + 8).findIndex((line) => !GUTTER.test(line));
    if (caret < 0 || !CARET.test(lines[head + caret])) return;
    head += caret + 1;
  } else if (!isHeadline(lines, head)) return;

  let end = stackEnd(lines, head);
  while (end !== undefined && NEXT_STACK.test(lines[end] ?? "")) {
    const next = stackEnd(lines, end);
    if (next === undefined) break;
    end = next;
  }
  return end;
}

function isHeadline(lines: readonly string[], at: number): boolean {
  const text = lines[at] ?? "";
  return HEADLINE.test(text) || (/^\S/.test(text) && LOGGED_HEADLINE.test(text)) ||
    (NAMED_HEADLINE.test(text) && isFrame(lines[at + 1] ?? ""));
}

/** The end of the frames and properties of the error whose message starts at `head`. */
function stackEnd(lines: readonly string[], head: number): number | undefined {
  let end = head;
  while (end < lines.length && !isFrame(lines[end]) && !(end === head && /^\[.*\] \{$/.test(lines[end]))) {
    end++;
    // A second headline means that the first had no stack.
    if (
      end - head > MAX_MESSAGE_LINES || HEADLINE.test(lines[end] ?? "") ||
      (isFrame(lines[end + 1] ?? "") && LOGGED_HEADLINE.test(lines[end]))
    ) return;
  }
  if (end === lines.length) return;
  while (!lines[end].endsWith(" {") && isFrame(lines[end + 1] ?? "")) end++;
  if (!lines[end].endsWith(" {")) return end + 1;
  let close = end + 1;
  while (lines[close]?.startsWith("  ")) close++;
  return lines[close] === "}" ? close + 1 : end + 1;
}

/** Joins a chain of errors. A cause keeps its frames up to where its stack meets one that was shown before. */
export function toTrace(
  [error, ...causes]: readonly PrintedError[],
  describe: (error: PrintedError, isCause: boolean) => Cause = describeError,
): Trace {
  const known = new Set(error.frames.map(formatPlace));
  const thrown = firstOwnFrame(error.frames);
  const isCatcher = ({ file, name }: Frame) => name !== undefined && name === thrown?.name && file === thrown.file;
  return {
    ...describe(error, false),
    frames: error.frames,
    statement: error.statement,
    causes: causes.length === 0 ? undefined : causes.map((cause) => {
      const origin = cause.frames.findIndex(({ library }) => !library);
      const frames = cause.frames.filter((frame, index) =>
        !known.has(formatPlace(frame)) && !(index > origin && isCatcher(frame))
      );
      for (const frame of frames) known.add(formatPlace(frame));
      return { ...describe(cause, true), frames };
    }),
  };
}

/** An error's message, and those of its properties that add something to it. */
export function describeError({ text, frames, properties }: PrintedError): Cause {
  const [message = "", ...rest] = dedent(text.filter((line) => line.trim() !== ""));
  const said = text.join("\n");
  const informative = [...properties].flatMap(([key, lines]) => {
    if (BOOKKEEPING.test(key) || LOADER_CODE.test(lines[0])) return [];
    // A child process's `output` is its `stdout` and `stderr` again.
    if (properties.has("stderr") && (key === "output" || key === "pid" || lines[0] === "signal: null,")) return [];
    const decoded = textOfBuffer(lines);
    if (decoded !== undefined) {
      return decoded === "" || text.slice(1).join("\n").includes(decoded) ? [] : `${key}: ${decoded}`.split("\n");
    }
    if (lines.length > LONG_PROPERTY_LINES && CONNECTION.test(key)) return tellingFields(key, lines);
    if (lines.length > 1) return lines;
    const value = SAID_VALUE.exec(lines[0])?.slice(1).join("");
    return lines[0].includes(": [Getter") || (value && said.includes(value)) ? [] : [lines[0].replace(/,$/, "")];
  });
  return { message: message.trim(), details: withoutRequireStack(dedent(rest), frames).concat(informative) };
}

function tellingFields(key: string, lines: readonly string[]): string[] {
  const fields = [...splitProperties(dedent(lines.slice(1, -1)))];
  const kept = fields.flatMap(([name, entry]) => TELLING_FIELD.test(name) ? entry : []);
  return [`${key}: … ${lines.length - 2 - kept.length} lines`, ...kept.map((line) => `  ${line}`)];
}

/** The text in a property that Node prints as a whole list of bytes. */
function textOfBuffer(lines: readonly string[]): string | undefined {
  const [, key, hex, decimal] = BUFFER.exec(lines.join(" ")) ?? [];
  if (key !== "stdout" && key !== "stderr") return;
  const bytes = (hex ?? decimal).match(/\w+/g)?.map((byte) => parseInt(byte, hex ? 16 : 10)) ?? [];
  return bytes.every((byte) => byte >= 32 || byte === 9 || byte === 10)
    ? Buffer.from(bytes).toString().trim()
    : undefined;
}

/** Node lists the files that led to a missing module, and so do the frames. */
function withoutRequireStack(details: string[], frames: readonly Frame[]): string[] {
  if (details[0] !== "Require stack:") return details;
  const traced = new Set(frames.map(({ file }) => `- ${file}`));
  const rest = details.slice(1).filter((line) => !traced.has(line) && !(line.startsWith("- ") && LIBRARY.test(line)));
  return rest[0]?.startsWith("- ") ? [details[0], ...rest] : rest;
}

/** Takes apart lines that are known to be one error. Gives the error and then its causes. */
export function parseError(printed: readonly string[], depth = 0): PrintedError[] {
  const all = dedent(printed);
  const origin = originAt(all, 0);
  const { own, properties, causes } = splitCause(origin ? all.slice(3) : all, depth < MAX_CAUSES);
  const error: PrintedError = { text: [], frames: [], properties };
  const quoted = new Map<number | undefined, string[]>(origin ? [[origin.line, [all[1].trim()]]] : []);

  // Deno quotes one line directly above the stack.
  const stack = own.findIndex(isFrame);
  if (stack > 2 && own[0].startsWith("error: ") && /^ *\^$/.test(own[stack - 1])) {
    quoted.set(undefined, [own.splice(stack - 2, 2)[0].trim()]);
  }

  // What looks like a frame or an excerpt inside a diff is one of the compared lines.
  const diffStart = Math.max(0, own.findIndex((line) => /^\+ (?:Received|actual -|expected -)/.test(line)));
  const diffEnd = diffStart === 0 ? 0 : own.findLastIndex((line) => /^[-+]/.test(line)) + 1;
  sortLines(withoutExcerpts(own.slice(0, diffStart), quoted), error);
  error.text = error.text.concat(own.slice(diffStart, diffEnd));
  sortLines(withoutExcerpts(own.slice(diffEnd), quoted), error);

  // A syntax error's place is in no frame.
  if (origin && !error.frames.some((frame) => formatPlace(frame) === formatPlace(origin))) {
    const isSyntax = error.text.some((line) => line.startsWith("SyntaxError: "));
    if (!origin.library) error.frames.unshift(origin);
    // A library's frame would be hidden, and nothing else names the package that does not load.
    else if (isSyntax && INSTALLED.test(origin.file)) error.text.push(`in ${formatPlace(origin)}`);
  }
  error.frames = withoutTwins(error.frames);
  const place = firstOwnFrame(error.frames);
  const statement = quoted.get(place?.line) ?? (place === error.frames[0] ? quoted.get(undefined) : undefined);
  if (place) error.statement = statement;
  return [error, ...causes.flatMap((cause) => parseError(cause, depth + 1))];
}

function splitCause(lines: string[], withCause: boolean) {
  const opening = lines.findIndex((line) => line.endsWith(" {") && (isFrame(line) || /^\[\w*Error[:\]]/.test(line)));
  const firstFrame = Math.max(0, lines.findIndex(isFrame));
  const causeAt = withCause ? lines.findIndex((line, index) => index > firstFrame && CAUSE.test(line)) : -1;
  const withoutLabel = ([head, ...body]: string[]) => [head.replace(CAUSE, "").replace(ASSIGNED_CAUSE, ""), ...body];
  if (opening < 0 || (causeAt >= 0 && causeAt < opening) || !/^\s*\},?$/.test(lines.at(-1)!)) {
    const properties = new Map<string, string[]>();
    if (causeAt < 0) return { own: lines, properties, causes: [] };
    return { own: lines.slice(0, causeAt), properties, causes: [withoutLabel(lines.slice(causeAt))] };
  }
  const properties = splitProperties(dedent(lines.slice(opening + 1, -1)));
  const assigned = properties.get("cause") ?? [];
  const causeKey = assigned.some(isFrame) && ASSIGNED_CAUSE.test(assigned[0]) ? "cause" : "[cause]";
  const cause = withCause ? properties.get(causeKey) : undefined;
  if (cause) properties.delete(causeKey);
  const members = withCause ? splitMembers(properties.get("[errors]")) : [];
  if (members.length > 0) properties.delete("[errors]");
  for (const [key, value] of properties) {
    const kept = value.filter((line) => !isLibraryFrame(line));
    if (kept.length > 0) properties.set(key, kept);
    else properties.delete(key);
  }
  const own = lines.slice(0, opening).concat(lines[opening].slice(0, -2));
  return { own, properties, causes: cause ? [...members, withoutLabel(cause)] : members };
}

/** The errors that an AggregateError lists, where each has a stack. */
function splitMembers(list: readonly string[] = []): string[][] {
  const members: string[][] = [];
  let ended = true;
  for (const line of dedent(list.slice(1, -1))) {
    if (ended && !HEADLINE.test(line)) return [];
    if (ended) members.push([]);
    members.at(-1)!.push(line);
    ended = line === "}," || (line.endsWith(",") && isFrame(line) && !line.startsWith("     "));
  }
  return members;
}

function sortLines(lines: readonly string[], { text, frames }: PrintedError): void {
  lines.forEach((line, index) => {
    const frame = parseFrame(line);
    // SuperTest draws a rule between the caller's stack and its own.
    const isRule = line.trim() === "----" && isFrame(lines[index + 1] ?? "");
    if (frame) frames.push(frame);
    else if (frame === undefined && !isRule) text.push(line);
  });
}

/** Splits dedented `key: value` lines into entries, each with the lines that continue it. */
export function splitProperties(lines: readonly string[]): Map<string, string[]> {
  const properties = new Map<string, string[]>();
  let entry: string[] | undefined;
  for (const line of lines) {
    const key = PROPERTY.exec(line)?.[1];
    if ((key && !properties.has(key)) || !entry) {
      entry = [];
      properties.set(key ?? "", entry);
    }
    entry.push(line);
  }
  return properties;
}

/** The place that Node prints above an uncaught error, if it stands at this index with its source and a caret. */
export function originAt(lines: readonly string[], index: number): Frame | undefined {
  const [, location, line] = ORIGIN.exec(lines[index] ?? "") ?? [];
  if (location && !isFrame(lines[index]) && /^\s*\^+$/.test(lines[index + 2] ?? "")) return toFrame(location, line);
}

/**
 * Takes out quoted source, and puts each statement that it points at into `quoted`, by its line number if it has one.
 * Without a caret or a marked line, text with a gutter may be a table in a message.
 */
export function withoutExcerpts(lines: readonly string[], quoted = new Map<number | undefined, string[]>()): string[] {
  const kept: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (end < lines.length && (GUTTER.test(lines[end]) || CARET.test(lines[end]))) end++;
    if (end === start) end++;
    const run = lines.slice(start, end);
    const caret = run.findIndex((line) => CARET.test(line));
    const marked = caret > 0 ? caret - 1 : run.findIndex((line) => MARKED.test(line));
    const above = kept.at(-1) ?? "- ";
    if (marked >= 0) {
      const [, number, other] = GUTTER.exec(run[marked])!;
      quoted.set(Number(number ?? other), statementAt(run, marked));
    } else if (caret < 0) {
      for (const line of run) kept.push(line);
    } else if (run[0].includes("~") && /^\s*\d+ /.test(above)) {
      // TypeScript underlines a numbered line.
      kept.pop();
    } else if (!/^\s*[-+] /.test(above)) kept.push(run[0]);
  }
  return kept;
}

/** The marked line of an excerpt, with the lines above it that it continues. A start that is not quoted is `…`. */
function statementAt(excerpt: readonly string[], marked: number): string[] {
  const source = excerpt.slice(0, marked + 1).map((line) => line.replace(GUTTER, ""));
  const indent = source[marked].search(/\S/);
  const continues = (line: string) => /^\s*[.)}\]]/.test(line) || line.search(/\S/) > indent;
  const start = source.findLastIndex((line) => !continues(line));
  const [first, ...rest] = dedent(source.slice(Math.max(0, start)));
  return [start < 0 ? `… ${first.trimStart()}` : first, ...rest];
}

/** Reads a line of a stack: null for one without a place, undefined for any other line. */
export function parseFrame(text: string): Frame | null | undefined {
  const vitest = VITEST_FRAME.exec(text)?.[1];
  // Node opens the list of an error's properties on its last frame.
  const entry = vitest ?? V8_FRAME.exec(text)?.[1].replace(/(?: \{|,)$/, "");
  if (!entry) return ELISION.test(text) ? null : undefined;
  if (WITHOUT_PLACE.test(entry)) return null;
  const [name, location] = vitest ? splitVitest(entry) : splitV8(entry.replace(/^async /, ""));
  const position = POSITION.exec(location);
  // A time of day is no place, and neither is a sentence.
  if (!position || !(position[2] || /\.\w{1,6}:\d+$/.test(location))) return;
  const file = location.slice(0, position.index);
  if (!/[./\\]|^(?:node|bun|native|unknown|<|\[(?:eval|stdin)\])/.test(file)) return;
  const frame = toFrame(file, position[1]);
  if (name && !NAMELESS.test(name)) frame.name = name.replace(/^(?:Object|Module)\.| \[as \w+\]$/g, "");
  return frame;
}

export function toFrame(location: string, line: string): Frame {
  const file = toPath(location);
  return { file, line: Number(line), library: LIBRARY.test(file) || file.endsWith("]-wrapper") };
}

export function isFrame(text: string): boolean {
  return parseFrame(text) !== undefined;
}

/** Whether a line is a frame that says nothing of the project. */
export function isLibraryFrame(text: string): boolean {
  const frame = parseFrame(text);
  return frame === null || frame?.library === true;
}

/** A callback, its call and a matcher often share a line. More than three frames at one place are a recursion. */
function withoutTwins(frames: Frame[]): Frame[] {
  const [first, ...callers] = frames.filter(({ library }) => !library);
  const elsewhere = callers.findIndex((frame) => formatPlace(frame) !== formatPlace(first));
  const twins = elsewhere < 0 ? callers : callers.slice(0, elsewhere);
  return twins.length > 2 ? frames : frames.filter((frame) => !twins.includes(frame));
}

/** A `file:` URL as a path. */
export function toPath(location: string): string {
  if (!location.startsWith("file://")) return location;
  const path = location.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "");
  return path.replace(/(?:%[\dA-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

function splitV8(entry: string): [name: string, location: string] {
  const open = entry.endsWith(")") ? entry.indexOf(" (") : -1;
  return open < 0 ? ["", entry] : [entry.slice(0, open), entry.slice(open + 2, -1)];
}

function splitVitest(entry: string): [name: string, location: string] {
  const name = /^(?:(?:new|async|get|set) )?[^\s/\\]+ (?:\[as \w+\] )?/.exec(entry)?.[0] ?? "";
  return [name.trim(), entry.slice(name.length)];
}

/** A logged error comes with the runner's own frames. */
export function withoutLibraryFrames(lines: readonly string[]): string[] {
  return lines.filter((text) => !isLibraryFrame(text));
}
