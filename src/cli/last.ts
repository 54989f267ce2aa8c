import { newestRun } from "../history/earlier-runs.ts";
import { joinPieces } from "../lines/row.ts";
import { cuttableReports } from "../report/cuttable-reports.ts";
import { selectFindings } from "../report/select-findings.ts";
import { NO_CAPS } from "../report/table.ts";
import type { Report } from "../report/types.ts";
import type { ListedRun } from "../store/runs.ts";
import { readReport } from "../store/stored-report.ts";
import { didYouMean } from "../text/nearest.ts";
import { print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import type { CommandSpec } from "./spec.ts";

/** Looking for a near match among more names than this would take too long. */
const MAX_COMPARED_NAMES = 1000;

export const spec: CommandSpec = {
  name: "last",
  summary: "Show the newest report again, or one of its failures in full",
  usage: ["[<test name>]"],
  notes: "Nothing is run. A report from this folder comes before a newer one from elsewhere. " +
    "A name is looked up in the newest run of that folder that has it.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const name = parseFlags(spec, [...leading, ...args]).operands.join(" ");
  const newest = newestRun(reportOf);
  if (!newest) throw new Error("no archived run has a report");
  if (name === "") {
    await print(newest.text ?? uncut(newest));
    return 0;
  }

  const selected = newestRun((run) => {
    if (run.meta.cwd !== newest.cwd) return undefined;
    const stored = run.id === newest.id ? newest : readReport(run);
    const reports = selectFindings(stored?.reports ?? [], name);
    return reports.length > 0 ? { id: run.id, reports } : undefined;
  });
  if (!selected) {
    const names = newest.reports.flatMap(({ failures = [] }) => failures.map((failure) => failure.id));
    throw new Error(
      `no run in ${newest.cwd} has a failure named ${name}${didYouMean(name, names.slice(0, MAX_COMPARED_NAMES))}`,
    );
  }
  await print(uncut(selected));
  return 0;
}

function reportOf(run: ListedRun) {
  const stored = readReport(run);
  return stored && { ...stored, id: run.id, cwd: run.meta.cwd };
}

function uncut({ id, reports }: { id: string; reports: Report[] }): string {
  const pieces = cuttableReports(reports, NO_CAPS, { follows: () => true }).render();
  return `${joinPieces(pieces)}raw_log: cartoon logs ${id}\n`;
}
