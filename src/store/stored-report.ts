import { readFileSync } from "node:fs";
import type { Report } from "../report/types.ts";
import { ARCHIVE_VERSION, reportPath, type StoredRun } from "./runs.ts";
import { writeAtomically } from "./write-file.ts";

/** A run's `report.json`. */
export interface StoredReport {
  /** Whole and normalized. */
  reports: Report[];
  /** What was printed, unless that was the command's own output or data. */
  text?: string;
}

export function writeReport(run: StoredRun, report: StoredReport): void {
  writeAtomically(reportPath(run), JSON.stringify({ version: ARCHIVE_VERSION, ...report }));
}

/** Undefined where the run gave no report, or the file is damaged. */
export function readReport(run: StoredRun): StoredReport | undefined {
  try {
    const stored = JSON.parse(readFileSync(reportPath(run), "utf8"));
    const whole = ({ failures, diagnostics }: Report) => Array.isArray(failures) && Array.isArray(diagnostics);
    return stored.reports.every(whole) ? stored : undefined;
  } catch {
    return undefined;
  }
}
