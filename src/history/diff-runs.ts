import { encode } from "@toon-format/toon";
import { compareRuns, type Finding, type ReportedRun } from "../report/compare-runs.ts";
import { formatPlace } from "../report/places.ts";
import { findRun, readMeta } from "../store/runs.ts";
import { clip } from "../text/clip.ts";
import { newestRun, previousRun, reportedRun } from "./earlier-runs.ts";

type Compared = ReportedRun & { id: string };

/** The most rows of one group in TOON. JSON has them all. */
const MAX_ROWS = 50;
const MESSAGE_CHARS = 160;

/** What became of the failures between two runs, or between the newest two of one command. */
export function diffRuns(ids: readonly string[], json: boolean): string {
  const [before, now] = ids.length > 0 ? ids.map(byId) : newestPair();
  const { different, notRerun, summary: _, ...groups } = compareRuns(before, now);
  const runs = { from: Number(before.id) || before.id, to: Number(now.id) || now.id };
  const lists = Object.entries({
    ...groups,
    ...different.length > 0 && { fails_differently: different },
    ...notRerun.length > 0 && { not_rerun: notRerun },
  });
  if (json) {
    return JSON.stringify({ ...runs, ...Object.fromEntries(lists.map(([name, list]) => [name, list.map(toRow)])) });
  }
  const tables = lists.map(([name, list]) => {
    const table = encode({ [name]: list.slice(0, MAX_ROWS).map(toRow) });
    return list.length > MAX_ROWS ? `${table}\n  # … ${list.length - MAX_ROWS} more; --format json lists all` : table;
  });
  return [encode(runs), ...tables].join("\n");
}

function toRow(finding: Finding): object {
  const id = "id" in finding ? finding.id : finding.code ?? "";
  return { loc: formatPlace(finding), id, msg: clip(finding.message, MESSAGE_CHARS).toWellFormed() };
}

function byId(id: string): Compared {
  const run = findRun(id);
  const meta = readMeta(run);
  const reported = meta && reportedRun({ ...run, meta });
  if (!reported) throw new Error(`run ${id} has no report to compare`);
  return { ...reported, id };
}

function newestPair(): Compared[] {
  const pair = newestRun((run) => {
    const now = reportedRun(run);
    const before = now && previousRun(run.meta);
    const reported = now && now.reports.length + (before?.reports.length ?? 0) > 0;
    return reported ? { before, now: { ...now, id: run.id } } : undefined;
  });
  if (!pair) throw new Error("no archived run has a report");
  if (!pair.before) {
    throw new Error(`run ${pair.now.id} is the first of its command in its folder; name two runs to compare`);
  }
  return [pair.before, pair.now];
}
