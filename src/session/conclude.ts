import type { Settings } from "../config/settings.ts";
import { inLightOfHistory } from "../history/in-light-of-history.ts";
import { joinPieces } from "../lines/row.ts";
import type { Ending } from "../lines/types.ts";
import { present, type Shown } from "../pipeline/present.ts";
import type { Findings, Reading } from "../pipeline/types.ts";
import { headlineSoFar } from "../report/headline.ts";
import { normalize } from "../report/normalize.ts";
import type { Report } from "../report/types.ts";
import { writeReport } from "../store/stored-report.ts";
import type { Recorder } from "./recorder.ts";

/** What is known of a run beyond its output. */
export interface Closing {
  ending: Ending;
  /** Adds what side files say to the reports from the text. */
  complete?(reports: Report[], notices: string[]): Promise<Report[]>;
  /** The side files are ones that the user named. */
  userFiles?: boolean;
  /** Lines after the report. Where the original goes out instead, they become notices. */
  remarks?: Record<string, string>;
  notices?: string[];
  /** Returns false where the original should go out in place of this result. */
  accept?(text: string): boolean;
}

/** Stands in for the pointer, at its usual length, before the run has an id. */
const TRIAL_POINTER = "cartoon logs 100";

/** Adds what lies outside the output to a reading, decides what to print, and keeps the reports for later runs. */
export async function conclude(
  reading: Reading,
  closing: Closing,
  { settings, cwd }: { settings: Settings; cwd: string },
  recorder: Recorder,
  unsaid?: Findings["unsaid"],
): Promise<Shown> {
  const completed = await closing.complete?.(reading.reports, reading.notices) ?? reading.reports;
  const found = completed.map((report) => reading.reports.includes(report) ? report : normalize(report, cwd));
  const { goesOn } = reading.ending;
  for (const report of found) if (goesOn && report.unfinished) report.summary = headlineSoFar(report);
  const { reports, rerun } = found.length > 0 && !goesOn
    ? inLightOfHistory({ reports: found, failed: reading.ending.exit !== 0 }, cwd, recorder.meta)
    : { reports: found, rerun: undefined };
  const unguarded = closing.userFiles && JSON.stringify(found) !== JSON.stringify(reading.reports);

  async function show(pointer: string | undefined): Promise<Shown> {
    const rawFile = recorder.planRawFile();
    const remarks = { ...rerun && { rerun }, ...closing.remarks, ...rawFile && { raw_file: rawFile } };
    const findings = { ...reading, reports, remarks, unguarded, pointer, unsaid };
    const result = await present(findings, settings, () => recorder.rawAmount.tokens);
    return result !== "original" && closing.accept?.(joinPieces(result)) === false ? "original" : result;
  }

  // A wired run is archived only if its output changes, which a trial without the archive tells.
  if (recorder.isUndecided && await show(TRIAL_POINTER) === "original") return "original";
  const shown = await show(recorder.archive());
  const text = shown !== "original" && settings.format === "auto" && !unsaid ? joinPieces(shown) : undefined;
  if (reports.length > 0) recorder.attempt((run) => writeReport(run, { reports, text }));
  return shown;
}
