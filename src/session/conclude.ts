import { present, type Shown } from "../pipeline/present.ts";
import type { Reading } from "../pipeline/types.ts";
import { normalize } from "../report/normalize.ts";
import type { Recorder } from "./recorder.ts";
import type { Closing, SessionOptions } from "./session.ts";

/** Adds what lies outside the output to a reading, and decides what to print. */
export async function conclude(
  reading: Reading,
  { complete, remarks = {} }: Closing,
  { settings, cwd }: SessionOptions,
  recorder: Recorder,
): Promise<Shown> {
  const completed = await complete?.(reading.reports, reading.notices) ?? reading.reports;
  const reports = completed.map((report) => reading.reports.includes(report) ? report : normalize(report, cwd));
  return present({ ...reading, reports, remarks, pointer: recorder.pointer }, settings, recorder.rawAmount.tokens);
}
