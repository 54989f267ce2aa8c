import type { Host, Line } from "../types.ts";
import type { TestRun } from "../kit/mod.ts";

const TOTAL = /^[#ℹ] (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/;

/** The closing summary of `node --test`. It counts only once it is complete: a test may print a line like it. */
export class NodeTotals {
  #lines: Line[] = [];
  #values: Record<string, number> = {};

  /** Whether the line is one of a summary. The last one claims them all, and ends the run. */
  take(line: Line, host: Host, run: TestRun): boolean {
    const [, label, value] = TOTAL.exec(line.text) ?? [];
    if (!label) return false;
    if (label === "tests") [this.#lines, this.#values] = [[], {}];
    this.#lines.push(line);
    this.#values[label] = Number(value);
    const { tests, pass, fail, cancelled = 0, skipped = 0, todo = 0, duration_ms } = this.#values;
    if (label !== "duration_ms" || tests === undefined || pass === undefined || fail === undefined) return true;
    for (const held of this.#lines.splice(0)) host.claim(held);
    run.counts = { failed: fail, cancelled, passed: pass, skipped, todo };
    run.seconds = duration_ms / 1000;
    return true;
  }
}
