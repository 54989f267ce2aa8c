import type { Diagnostic, Line, Reader, ReaderState, Report } from "../types.ts";

/** Collects a tool's diagnostics, and makes a report of each run. */
export abstract class DiagnosticReader implements Reader {
  state: ReaderState = "idle";
  /** Those of the run being read. */
  protected diagnostics: Diagnostic[] = [];
  readonly #tool: string;
  readonly #reports: Report[] = [];

  constructor(tool: string) {
    this.#tool = tool;
  }

  abstract read(line: Line): boolean;

  finish(): Report[] {
    this.close();
    return this.#reports;
  }

  /** Ends a run. One with neither a diagnostic nor a verdict gives no report. */
  protected close(verdict?: string): void {
    const { diagnostics } = this;
    if (verdict || diagnostics.length > 0) this.#reports.push({ tool: this.#tool, verdict, diagnostics });
    this.diagnostics = [];
    this.state = "idle";
  }
}
