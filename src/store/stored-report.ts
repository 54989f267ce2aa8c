import { isText, listOf, optional, recordOf, tableOf } from "../formats/shape.ts";
import type { Report } from "../report/types.ts";
import { readStored } from "./read-stored.ts";
import { ARCHIVE_VERSION, reportPath, type StoredRun } from "./runs.ts";
import { writeAtomically } from "./write-file.ts";

/** A run's `report.json`. */
export interface StoredReport {
  /** Whole and normalized. */
  reports: Report[];
  /** What was printed, unless that was the command's own output or data. */
  text?: string;
}

const text = optional(isText);
const lines = optional(listOf(isText));
/** JSON writes NaN as null. */
const number = optional((value) => value === null || typeof value === "number");
const PLACE = { file: text, line: number, column: number };

const frames = optional(listOf(recordOf({ ...PLACE, file: isText, name: text })));

const isFailure = recordOf({
  ...{ ...PLACE, id: isText, testFile: text, message: isText, phase: text },
  ...{ statement: lines, details: lines, diff: lines, output: lines, frames, libraryFrames: number },
  causes: optional(listOf(recordOf({ message: isText, details: lines, frames }))),
});
const isReport = recordOf({
  ...{ tool: isText, verdict: text, passedNames: lines, seconds: number, running: text },
  counts: optional(tableOf(Number.isFinite)),
  failures: listOf(isFailure),
  diagnostics: listOf(recordOf({ ...PLACE, severity: isText, code: text, message: isText, details: lines })),
});

export function writeReport(run: StoredRun, report: StoredReport): void {
  writeAtomically(reportPath(run), JSON.stringify({ version: ARCHIVE_VERSION, ...report }));
}

/** Undefined where the run gave no report, or the file is damaged. */
export function readReport(run: StoredRun): StoredReport | undefined {
  return readStored(reportPath(run), recordOf({ reports: listOf(isReport), text }));
}
