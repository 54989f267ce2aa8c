import { inLightOfHistory } from "../history/in-light-of-history.ts";
import { joinPieces } from "../lines/row.ts";
import { present, type Shown } from "../pipeline/present.ts";
import type { Reading } from "../pipeline/types.ts";
import { normalize } from "../report/normalize.ts";
import { writeReport } from "../store/stored-report.ts";
import type { Recorder } from "./recorder.ts";
import type { Closing, SessionOptions } from "./session.ts";

/** Adds what lies outside the output to a reading, decides what to print, and keeps the reports for later runs. */
export async function conclude(
  reading: Reading,
  closing: Closing,
  { settings, cwd }: SessionOptions,
  recorder: Recorder,
): Promise<Shown> {
  const completed = await closing.complete?.(reading.reports, reading.notices) ?? reading.reports;
  const found = completed.map((report) => reading.reports.includes(report) ? report : normalize(report, cwd));
  const { reports, rerun } = found.length > 0
    ? inLightOfHistory({ reports: found, failed: reading.ending.exit !== 0 }, cwd, recorder.run?.meta)
    : { reports: found, rerun: undefined };
  const unguarded = closing.userFiles && JSON.stringify(found) !== JSON.stringify(reading.reports);
  const rawFile = recorder.planRawFile();
  const remarks = { ...rerun && { rerun }, ...closing.remarks, ...rawFile && { raw_file: rawFile } };
  const result = await present(
    { ...reading, reports, remarks, unguarded, pointer: recorder.pointer },
    settings,
    recorder.rawAmount.tokens,
  );
  const shown = result !== "original" && closing.accept?.(joinPieces(result)) === false ? "original" : result;
  const text = shown !== "original" && settings.format === "auto" && reports.length > 0 ? joinPieces(shown) : undefined;
  if (reports.length > 0) recorder.attempt((run) => writeReport(run, { reports, text }));
  return shown;
}
