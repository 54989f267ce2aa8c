// Stack traces that any program prints. Each is shortened where it stands and gives no report, since a program may
// log a trace and go on.
import { readGoTrace } from "../src/formats/traces/go.ts";
import { readJavaTrace } from "../src/formats/traces/java.ts";
import { isLibraryFrame, readNodeTrace } from "../src/formats/traces/node.ts";
import { readPythonTrace } from "../src/formats/traces/python.ts";
import { readRubyTrace } from "../src/formats/traces/ruby.ts";
import { readRustTrace } from "../src/formats/traces/rust.ts";
import type { FoundTrace, TraceReader } from "../src/formats/traces/trace.ts";
import { stackOf, traceLines } from "../src/report/trace-lines.ts";
import { linesBefore } from "./kit/mod.ts";
import type { Host, Line, Reader, ReaderState } from "./types.ts";

interface Dialect {
  /** Matches lines that only its stacks have. */
  stack: RegExp;
  read: TraceReader;
  /** Python ends with the message, which may go on below the trace. */
  messageLast?: boolean;
}

const NODE_FRAME = /^ +at \S/;

const DIALECTS: Dialect[] = [
  { stack: /^[ |]*File "[^"]+", line \d/, read: readPythonTrace, messageLast: true },
  { stack: /^\t+at \S/, read: readJavaTrace },
  { stack: NODE_FRAME, read: readNodeTrace },
  { stack: /^goroutine \d+ |^\t\S+\.go:\d/, read: readGoTrace },
  { stack: /^ {0,2}[Ss]tack backtrace:$|^ +\d+: +\S+::/, read: readRustTrace },
  { stack: /^\tfrom \S+:\d+/, read: readRubyTrace },
];

/** How many lines of a message may stand before a stack, or between two stacks of a chain. */
const MESSAGE_LINES = 30;
/** The host keeps no more than this many lines within reach. */
const MAX_LINES = 4000;
const MAX_CHARS = 1_000_000;
/** A trace that would lose fewer characters than this stays in its familiar form. */
const MIN_SAVING = 100;
const MIN_BARE_FRAMES = 3;
const REMEMBERED_STACKS = 200;

export function createReader(host: Host): Reader {
  return new CrashReader(host);
}

/** Gathers lines around stacks without claiming them, so that a tool's own adapter still comes first. */
class CrashReader implements Reader {
  readonly #host: Host;
  readonly #dialects = new Set<Dialect>();
  /** The stacks that have been shown, each with the messages of its causes. */
  readonly #stacks = new Map<string, string>();
  #lines: Line[] = [];
  #chars = 0;
  #sinceStack = 0;
  #inProperties = false;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#lines.length > 0 ? "running" : "idle";
  }

  read(line: Line): boolean {
    if (this.#lines.length > 0 && line.stream !== this.#lines[0].stream) return false;
    const dialect = DIALECTS.find(({ stack }) => stack.test(line.text));
    if (this.#lines.length === 0) {
      if (!dialect) return false;
      this.#lines = linesBefore(this.#host, MESSAGE_LINES);
    }
    if (dialect) this.#dialects.add(dialect);
    this.#lines.push(line);
    this.#chars += line.text.length;
    // Node lists an error's properties below its last frame.
    this.#inProperties = dialect
      ? this.#inProperties || line.text.endsWith(" {")
      : this.#inProperties && /^ {2}/.test(line.text);
    this.#sinceStack = dialect || this.#inProperties ? 0 : this.#sinceStack + 1;
    if (this.#sinceStack > MESSAGE_LINES || this.#lines.length >= MAX_LINES || this.#chars > MAX_CHARS) this.finish();
    return false;
  }

  finish(): void {
    const texts = this.#lines.map(({ text }) => text);
    for (let start = 0; start < texts.length;) start = this.#readAt(texts, start);
    this.#dialects.clear();
    this.#lines = [];
    this.#chars = 0;
  }

  /** Shortens the trace that starts here, if one does. Returns where to go on. */
  #readAt(texts: readonly string[], start: number): number {
    for (const dialect of this.#dialects) {
      const found = dialect.read(texts, start, this.#host.root);
      if (!found) continue;
      this.#shorten(found, this.#lines.slice(start, found.end), dialect);
      return found.end;
    }
    if (NODE_FRAME.test(texts[start])) return this.#countLibraryFrames(texts, start);
    // Frames that lead to no message would be tried again from each of them.
    let next = start + 1;
    while (/^ +File "/.test(texts[start]) && texts[next]?.startsWith("  ")) next++;
    return next;
  }

  /** A stack's message may be in another adapter's report, or cut off by a filter. */
  #countLibraryFrames(texts: readonly string[], start: number): number {
    let end = start;
    while (NODE_FRAME.test(texts[end] ?? "") && isLibraryFrame(texts[end])) end++;
    const count = `    … ${end - start} library frames${texts[end - 1]?.endsWith(" {") ? " {" : ""}`;
    if (end - start >= MIN_BARE_FRAMES && this.#host.replace(this.#lines[start], count)) {
      for (const line of this.#lines.slice(start + 1, end)) this.#host.claim(line);
    }
    return Math.max(end, start + 1);
  }

  #shorten({ trace }: FoundTrace, lines: readonly Line[], { messageLast }: Dialect): void {
    const stack = stackOf(trace);
    const isRepeat = this.#stacks.has(stack);
    const causes = JSON.stringify(trace.causes?.map(({ message, details }) => [message, details]));
    const shown = isRepeat && this.#stacks.get(stack) === causes ? { ...trace, causes: undefined } : trace;
    if (this.#stacks.size < REMEMBERED_STACKS) this.#stacks.set(stack, causes);
    const text = traceLines(shown, { root: this.#host.root, messageLast, isRepeat }).join("\n");
    if (lines.reduce((chars, line) => chars + line.text.length + 1, 0) - text.length < MIN_SAVING) return;
    // An adapter that claims the line with the message takes the whole error into its report.
    const kept = lines.at(messageLast ? -1 : 0)!;
    const isReplaced = this.#host.replace(kept, text);
    if (!isReplaced) return;
    for (const line of lines) if (line !== kept) this.#host.claim(line);
  }
}
