import { newestRun } from "../history/earlier-runs.ts";
import { joinPieces } from "../lines/row.ts";
import { cuttableReports } from "../report/cuttable-reports.ts";
import { selectFindings } from "../report/select-findings.ts";
import { NO_CAPS } from "../report/table.ts";
import type { Report } from "../report/types.ts";
import { readReport } from "../store/stored-report.ts";
import { didYouMean } from "../text/nearest.ts";
import { print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import type { CommandSpec } from "./spec.ts";

export const spec: CommandSpec = {
  name: "last",
  summary: "Show the newest report again, or one of its failures in full",
  usage: ["[<test name>]"],
  notes: "Nothing is run. A report from this folder comes before a newer one from elsewhere.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const name = parseFlags(spec, [...leading, ...args]).operands.join(" ");
  const newest = newestRun((run) => {
    const stored = readReport(run);
    return stored && { ...stored, id: run.id };
  });
  if (!newest) throw new Error("no archived run has a report");
  const { id, reports, text } = newest;
  const uncut = (shown: Report[]) =>
    `${joinPieces(cuttableReports(shown, NO_CAPS).render())}raw_log: cartoon logs ${id}\n`;
  if (name === "") {
    await print(text ?? uncut(reports));
    return 0;
  }

  const selected = selectFindings(reports, name);
  if (selected.length === 0) {
    const names = reports.flatMap(({ failures = [] }) => failures.map((failure) => failure.id));
    throw new Error(`run ${id} has no failure named ${name}${didYouMean(name, names.slice(0, 1000))}`);
  }
  await print(uncut(selected));
  return 0;
}
