import { firstOwnFrame } from "../../src/formats/traces/trace.ts";
import type { Diagnostic, Failure, Place, Report } from "../types.ts";

/** More names than the renderer ever shows. */
const PASSED_NAMES = 20;
const FEW_LOGS = 10;
const STACK_LINE = /^\s+at \S/;
const WORST_FIRST = /^(?:fail|error|cancel|interrupt)/;

/** Something that the code under test wrote to the console. */
export interface Log extends Place {
  lines: string[];
  warning?: boolean;
  /** The test that wrote it. It is named where the run has no end, since the test may have failed. */
  test?: string;
  /** Finds the failure whose test wrote it, once all are known. */
  owner?(): Failure | undefined;
  /** What to put before it there. */
  label?(owner: Failure): string;
  /** True where the writer, unless it is among the failures, is known to have passed. */
  attributed: boolean;
}

/** What has been read of one run. */
export class TestRun {
  /** Whether a test has begun. A banner does not show that: the tool may still refuse its arguments. */
  started = false;
  /** Set by the closing summary. */
  counts: Record<string, number> | undefined;
  seconds: number | undefined;
  /** The tool's last word, where it gives no counts or they do not say it. */
  verdict: string | undefined;
  running: string | undefined;
  /** How many test files ran, where the runner tells. */
  files = 0;
  /** The command picked tests by name and asked to see them. They are shown as long as all are known. */
  namesAsked = false;
  failures: Failure[] = [];
  readonly logs: Log[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** The results seen so far, by the tool's word for them. They are shown where the closing summary is missing. */
  readonly seen: Record<string, number> = { failed: 0, passed: 0 };
  readonly #passedNames: string[] = [];

  /** Whether the tool has given its closing summary. */
  get ended(): boolean {
    return this.counts !== undefined || this.verdict !== undefined;
  }

  /** False once there are too many passing tests to name. A reader need then only count their lines. */
  get keepsNames(): boolean {
    return this.#passedNames.length < PASSED_NAMES;
  }

  /** Counts a passing test, and keeps its name while there are few. */
  passed(name: string): void {
    this.seen.passed++;
    if (this.keepsNames) this.#passedNames.push(name);
  }

  /** Counts results that a progress line shows. */
  saw(outcome: string, count = 1): void {
    this.seen[outcome] = (this.seen[outcome] ?? 0) + count;
  }

  /** With `partial`, a filter may have removed the closing summary, so its absence says nothing about the run. */
  toReport(tool: string, partial?: boolean): Report {
    const { failures, diagnostics, seconds, verdict, running } = this;
    const hidden = this.#placeLogs();
    const passedNames = failures.length > 0 ? [] : this.#passedNames;
    const namesAsked = this.namesAsked && this.seen.passed <= PASSED_NAMES;
    const report = { tool, seconds, failures, diagnostics, passedNames, ...namesAsked && { namesAsked } };
    if (this.counts) {
      const logs = hidden > 0 && { [hidden === 1 ? "log line hidden" : "log lines hidden"]: hidden };
      return { ...report, verdict, counts: worstFirst({ ...this.counts, ...logs }) };
    }
    if (verdict) return { ...report, verdict };
    const seen = Object.values(this.seen).some(Boolean) ? worstFirst(this.seen) : undefined;
    return { ...report, seen, unfinished: true, ...partial ? { partial } : { running } };
  }

  /** Puts each log under its failure or among the notes. Returns how many lines it left out. */
  #placeLogs(): number {
    // What passing tests log is noise in a broad run, unless it is all that the run has to tell.
    const broad = this.counts && this.files > 1 && (this.failures.length > 0 || this.logs.length > FEW_LOGS);
    let hidden = 0;
    const repeats = new Map<string, { first: Diagnostic; count: number }>();
    for (const { lines, warning, owner, label, attributed, file, line, test } of this.logs) {
      const [message, ...details] = lines.filter((text) => text.trim() !== "");
      if (message === undefined) continue;
      const failure = owner?.();
      if (failure) {
        (failure.output ??= []).push((label?.(failure) ?? "") + message);
        for (const text of details) failure.output.push(text);
      } else if (broad && attributed && !warning) hidden += 1 + details.length;
      else {
        // One call's stack differs from test to test.
        const key = [warning, line, message, ...details.filter((text) => !STACK_LINE.test(text))].join("\n");
        const first: Diagnostic = { severity: warning ? "warning" : "note", file, line, message, details };
        if (test && !this.counts) first.code = test;
        if (!repeats.has(key)) repeats.set(key, { first, count: 0 });
        repeats.get(key)!.count++;
      }
    }
    for (const { first, count } of repeats.values()) {
      this.diagnostics.push(count > 1 ? { ...first, message: `${first.message} (×${count})` } : first);
    }
    return hidden;
  }
}

/** A test that passed on a rerun did not fail the run, so its failed attempt is a warning. */
export function flakeWarning(failure: Failure): Diagnostic {
  const { id, message, details = [], causes = [], output = [], frames = [] } = failure;
  const { file, line } = firstOwnFrame(frames) ?? failure;
  const root = causes.slice(-1).map((cause) => `caused by: ${cause.message}`);
  // A program without a place of failure tells why only in what it printed.
  const printed = file ? [] : output;
  const [first = "", ...rest] = [...message ? [message] : [], ...details, ...root, ...printed];
  return { severity: "warning", code: "flaky", file, line, message: `${id}: ${first}`, details: rest };
}

function worstFirst(counts: Record<string, number>): Record<string, number> {
  const rank = (word: string) => WORST_FIRST.test(word) ? 0 : word.startsWith("pass") ? 1 : 2;
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => rank(a) - rank(b)));
}
