import { stripEscapes } from "../../lines/clean-line.ts";
import type { Stream } from "../../lines/types.ts";
import type { Consume } from "../run-command.ts";

/** An unfinished line waits this long for its end, in case it is a trace. */
const WAIT_MS = 50;
const MAX_TRACE_BYTES = 4096;

/** Takes out the lines that a tool prints only because of an injected flag, before anything else sees them. */
export class TraceFilter {
  readonly #trace: RegExp;
  readonly #marker: string;
  readonly #consume: Consume;
  readonly #unfinished = new Map<Stream, Buffer>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Each trace, a line or a line under its heading, matches `trace` and holds `marker`, the name of the side file's folder. */
  constructor(trace: RegExp, marker: string, consume: Consume) {
    this.#trace = trace;
    this.#marker = marker;
    this.#consume = consume;
  }

  write(stream: Stream, bytes: Buffer): Promise<boolean> {
    const before = this.#unfinished.get(stream);
    const all = before ? Buffer.concat([before, bytes]) : bytes;
    let lineEnd = all.lastIndexOf(0x0a) + 1;
    // A line that ends in a colon may be the heading of a trace.
    if (all[lineEnd - 2] === 0x3a) lineEnd = all.lastIndexOf(0x0a, lineEnd - 2) + 1;
    const end = all.length - lineEnd > MAX_TRACE_BYTES ? all.length : lineEnd;
    this.#unfinished.delete(stream);
    if (end < all.length) this.#unfinished.set(stream, all.subarray(end));
    if (end > 0) this.#stopTimer();
    if (this.#unfinished.size > 0) this.#timer ??= setTimeout(() => this.flush(), WAIT_MS);
    return this.#consume(stream, this.#without(all.subarray(0, end)));
  }

  async flush(): Promise<void> {
    this.#stopTimer();
    const waiting = [...this.#unfinished];
    this.#unfinished.clear();
    await Promise.all(waiting.map(([stream, bytes]) => this.#consume(stream, bytes)));
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #without(lines: Buffer): Buffer {
    for (let at = lines.indexOf(this.#marker); at >= 0; at = lines.indexOf(this.#marker, at + 1)) {
      const start = lines.lastIndexOf(0x0a, at) + 1;
      const end = lines.indexOf(0x0a, at) + 1 || lines.length;
      const headingStart = start < 2 ? 0 : lines.lastIndexOf(0x0a, start - 2) + 1;
      const from = [headingStart, start].find((from) =>
        this.#trace.test(stripEscapes(lines.toString("utf8", from, end)).replaceAll("\r", "").trimEnd())
      );
      if (from === undefined) continue;
      return Buffer.concat([lines.subarray(0, from), this.#without(lines.subarray(end))]);
    }
    return lines;
  }
}
