import type { Failure } from "../types.ts";

/** What XCTest and Swift Testing, which one command runs in turn, have said between them. */
export class TestResults {
  /** Tests, as their own lines count them. Both libraries' totals count failed assertions instead. */
  readonly counts = { failed: 0, passed: 0, "passed or skipped": 0, skipped: 0 };
  readonly failures: Failure[] = [];
  seconds = 0;
  hasRun = false;
  /** A process ended before its summary. */
  unfinished?: boolean;
  running?: string;

  count(outcome: string): void {
    this.hasRun = true;
    this.counts[outcome === "failed" || outcome === "skipped" ? outcome : "passed"]++;
  }
}
