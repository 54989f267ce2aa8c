import type { ReportedRun } from "../report/compare-runs.ts";
import { type ListedRun, listRuns, type RunMeta } from "../store/runs.ts";
import { readReport } from "../store/stored-report.ts";

const JOINED_STREAMS = / 2>&1$/;

/** The finished runs of the same command in the same folder before this one, newest first. */
export function* earlierRuns(
  { command, cwd, started }: Pick<RunMeta, "command" | "cwd" | "started">,
): Generator<ListedRun> {
  for (const run of listRuns()) {
    const { meta } = run;
    if (meta.goesOn) continue;
    if (isSameCommand(meta.command, command) && meta.cwd === cwd && meta.started < started && meta.ms !== undefined) {
      yield run;
    }
  }
}

/** Agents join the streams only when they add a filter, which is no part of the archived command. */
function isSameCommand(one: string, other: string): boolean {
  return one.replace(JOINED_STREAMS, "") === other.replace(JOINED_STREAMS, "");
}

/** What a run found. Undefined where that is unknown: it passed unread, or failed without a report. */
export function reportedRun(run: ListedRun): ReportedRun | undefined {
  const { exit, adapters } = run.meta;
  const reports = readReport(run)?.reports ?? (exit === 0 && adapters ? [] : undefined);
  return reports && { reports, failed: exit !== 0 };
}

export type RunIdentity = Pick<RunMeta, "entrance" | "name" | "command" | "cwd" | "started">;

/** The latest earlier run that this one can be compared with. */
export function previousRun(meta: RunIdentity): (ReportedRun & { id: string }) | undefined {
  // A log that names no command may come from anything.
  if (meta.entrance === "ingest" && meta.name === "ingest") return undefined;
  for (const run of earlierRuns(meta)) {
    const reported = reportedRun(run);
    if (reported) return { ...reported, id: run.id };
  }
}

/** Whether the tools of an earlier run have run again since, under another command in the same folder. */
export function isFollowedByOthers(id: string, { cwd, started }: RunIdentity): boolean {
  const later: string[] = [];
  for (const { id: other, meta } of listRuns()) {
    if (other === id) return Boolean(meta.adapters?.some((tool) => later.includes(tool)));
    if (meta.cwd === cwd && meta.started < started) later.push(...meta.adapters ?? []);
  }
  return false;
}

/** The newest run that `accepts` gives a value for, one from this folder before any other. */
export function newestRun<T>(accepts: (run: ListedRun) => T | undefined): T | undefined {
  const runs = [...listRuns()];
  const here = runs.filter(({ meta }) => meta.cwd === process.cwd());
  for (const run of new Set([...here, ...runs])) {
    const value = accepts(run);
    if (value !== undefined) return value;
  }
}
