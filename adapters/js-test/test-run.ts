import type { Diagnostic, Failure, Place, Report } from "../types.ts";
import { isDependency, parseFrame } from "./error/frame.ts";

const PASSED_NAMES = 20;
const FEW_LOGS = 10;
const WORST_FIRST = /^(?:fail|error|cancel|interrupt)/;

/** Something that the code under test wrote to the console. */
export interface Log extends Place {
  lines: string[];
  warning?: boolean;
  /** Finds the failure whose test wrote it, once all are known. */
  owner?(): Failure | undefined;
  /** What to put before it there. */
  label?(owner: Failure): string;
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
    const hidden = this.#placeLogs();
    const ending = this.counts
      ? {
        counts: worstFirst(
          hidden ? { ...this.counts, [hidden === 1 ? "hidden log" : "hidden logs"]: hidden } : this.counts,
        ),
      }
      : verdict
      ? { verdict }
      : { unfinished: true, running: this.running };
    const passedNames = failures.length > 0 ? [] : this.#passedNames;
    return { tool, ...ending, seconds, failures, diagnostics, passedNames };
  }

  /** Puts each log under its failure or among the notes. Returns how many it left out. */
  #placeLogs(): number {
    // What passing tests log is noise in a broad run, unless it is all that the run has to tell.
    const broad = this.counts && this.files > 1 && (this.failures.length > 0 || this.logs.length > FEW_LOGS);
    let hidden = 0;
    for (const { lines, warning, owner, label, attributed, file, line } of this.logs) {
      const [message, ...details] = lines.filter(isTelling);
      if (message === undefined) continue;
      const failure = owner?.();
      if (failure) {
        (failure.output ??= []).push((label?.(failure) ?? "") + message);
        for (const text of details) failure.output.push(text);
      } else if (broad && attributed && !warning) hidden++;
      else this.diagnostics.push({ severity: warning ? "warning" : "note", file, line, message, details });
    }
    return hidden;
  }
}

/** A logged error comes with the runner's own frames. */
function isTelling(text: string): boolean {
  const frame = parseFrame(text);
  return frame === undefined ? text.trim() !== "" : frame !== null && !isDependency(frame);
}

function worstFirst(counts: Record<string, number>): Record<string, number> {
  const rank = (word: string) => WORST_FIRST.test(word) ? 0 : word.startsWith("pass") ? 1 : 2;
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => rank(a) - rank(b)));
}
