import { statSync } from "node:fs";
import { resolve } from "node:path";
import { compareRuns, reorder, type ReportedRun } from "../report/compare-runs.ts";
import type { Report } from "../report/types.ts";
import { isFollowedByOthers, previousRun, type RunIdentity } from "./earlier-runs.ts";

/** Puts first what is new since the last run, or else the diagnostics in the files that were changed last. */
export function inLightOfHistory(
  now: ReportedRun,
  cwd: string,
  meta?: RunIdentity,
): { reports: Report[]; rerun?: string } {
  const before = meta && previousRun(meta);
  if (!meta || !before) return { reports: byRecentChange(now.reports, cwd) };
  const comparison = compareRuns(before, now);
  const fresh = new Set(comparison.new);
  const rerun = comparison.summary &&
    comparison.summary + (isFollowedByOthers(before.id, meta) ? ` since run ${before.id}` : "");
  return { reports: reorder(now.reports, (finding) => Number(!fresh.has(finding))), rerun };
}

function byRecentChange(reports: readonly Report[], cwd: string): Report[] {
  const files = new Set(reports.flatMap(({ diagnostics = [] }) => diagnostics.flatMap(({ file }) => file ?? [])));
  if (files.size < 2) return [...reports];
  const changed = new Map([...files].map((file) => [file, changeTime(resolve(cwd, file))]));
  // A diagnostic without a file concerns the whole run.
  return reorder(
    reports,
    (finding) => "severity" in finding ? -(changed.get(finding.file!) ?? Number.MAX_SAFE_INTEGER) : 0,
  );
}

function changeTime(path: string): number {
  try {
    return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  } catch {
    return 0;
  }
}
