import type { Host, Line } from "../types.ts";
import { PANIC } from "./read-failure.ts";

/**
 * The panics that go straight to stderr, under `--nocapture` or at an abort. They can come before or after their test's
 * outcome on stdout, and stay unclaimed unless that test has failed.
 */
export class UncapturedPanics {
  /** The test that ran out of stack. */
  overflowed?: string;
  readonly #host: Host;
  readonly #threads = new Map<string, Line[]>();
  #open?: Line[];

  constructor(host: Host) {
    this.#host = host;
  }

  /** Notes a line that is neither cargo's nor libtest's. Some versions run a serial test on the main thread. */
  read(line: Line, serialTest?: string): void {
    const [, thread, , overflow] = PANIC.exec(line.text) ?? [];
    if (thread) {
      const name = thread === "main" ? serialTest ?? thread : thread;
      if (overflow) this.overflowed = name;
      this.#open = this.#threads.get(name) ?? [];
      this.#threads.set(name, this.#open);
    } else if (this.#open?.[0].stream !== line.stream) return;
    this.#open.push(line);
    if (line.text.startsWith("note: ")) this.#open = undefined;
  }

  /** A line of cargo's or libtest's ends the panic on its stream. */
  interrupt({ stream }: Line): void {
    if (this.#open?.[0].stream === stream) this.#open = undefined;
  }

  /** Claims a test's panics. */
  take(name: string): string[] {
    const lines = this.#threads.get(name) ?? [];
    this.#threads.delete(name);
    for (const line of lines) this.#host.claim(line);
    return lines.map(({ text }) => text);
  }
}
