import type { Diagnostic, Failure, Place, Report } from "../types.ts";

const PASSED_NAMES = 20;
const WORST_FIRST = /^(?:fail|error|cancel|interrupt)/;

/** Something that the code under test wrote to the console. */
export interface Log extends Place {
  lines: string[];
  warning?: boolean;
  /** Finds the failure whose test wrote it, once all are known. */
  owner?(): Failure | undefined;
  /** The lines to show under that failure, where they differ from `lines`. */
  asOutput?(owner: Failure): string[];
  /** True where the writer, unless it is among the failures, is known to have passed. */
  attributed: boolean;
}

/** What has been read of one run. */
export class TestRun {
  started = false;
  /** Set by the closing summary. */
  counts: Record<string, number> | undefined;
  seconds: number | undefined;
  verdict: string | undefined;
  running: string | undefined;
  /** How many test files ran, where the runner tells. */
  files = 0;
  failures: Failure[] = [];
  readonly logs: Log[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly #passedNames: string[] = [];

  passed(name: string): void {
    if (this.#passedNames.length < PASSED_NAMES) this.#passedNames.push(name);
  }

  toReport(tool: string): Report {
    const { failures, diagnostics, seconds, verdict } = this;
    for (const log of this.logs) this.#place(log);
    const ending = this.counts
      ? { counts: worstFirst(this.counts) }
      : verdict
      ? { verdict }
      : { unfinished: true, running: this.running };
    const passedNames = failures.length > 0 ? [] : this.#passedNames;
    return { tool, ...ending, seconds, failures, diagnostics, passedNames };
  }

  #place({ lines, warning, owner, asOutput, attributed, file, line }: Log): void {
    const failure = owner?.();
    if (failure) {
      failure.output ??= [];
      for (const text of asOutput?.(failure) ?? lines) failure.output.push(text);
      return;
    }
    // What passing tests log is noise beside a broad run's failures. Otherwise it may be what the run was made for.
    if (attributed && !warning && this.counts && this.failures.length > 0 && this.files > 1) return;
    const [message, ...details] = lines;
    if (message) this.diagnostics.push({ severity: warning ? "warning" : "note", file, line, message, details });
  }
}

function worstFirst(counts: Record<string, number>): Record<string, number> {
  const rank = (word: string) => WORST_FIRST.test(word) ? 0 : word.startsWith("pass") ? 1 : 2;
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => rank(a) - rank(b)));
}
