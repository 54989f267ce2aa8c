import type { Host, Line } from "../types.ts";
import { findCrash } from "./error/crash.ts";
import type { ErrorText } from "./error/read-error.ts";

const KEPT = 1000;

/** What test files printed since the last result. It stays unclaimed, unless it is the error that ended a file. */
export class PrintedLines {
  #entries: { line: Line; text: string }[] = [];

  add(line: Line, text = line.text): void {
    if (this.#entries.push({ line, text }) > 2 * KEPT) this.#entries = this.#entries.slice(-KEPT);
  }

  clear(): void {
    this.#entries = [];
  }

  claimCrash(host: Host): ErrorText | undefined {
    const crash = findCrash(this.#entries.map(({ text }) => text));
    for (const { line } of crash ? this.#entries.slice(crash.start, crash.end) : []) host.claim(line);
    return crash?.error;
  }
}
