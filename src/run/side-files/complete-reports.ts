import { lacksFacts, mergeSideReport, sumReports } from "../../report/merge-side-report.ts";
import type { Report } from "../../report/types.ts";
import type { Injection } from "./inject-side-file.ts";
import type { JunitSource } from "./read-junit-files.ts";

/** The files that may say more than the printed text. */
export interface SideSources {
  injection?: Injection;
  junit?: JunitSource;
}

/** The reports from the text, with the true counts and any failure that they lack. */
export async function completeReports(reports: Report[], sources: SideSources, notices: string[]): Promise<Report[]> {
  const { injection, junit } = sources;
  const testRuns = reports.filter(({ counts, failures, unfinished }) => counts || failures?.length || unfinished);
  // A test that runs its own runner adds a report, and the outer run's is the last to end.
  const text = testRuns.at(-1);
  let sides: Report[] = [];
  if (junit) sides = (await import("./read-junit-files.ts")).readJunitFiles(junit, notices);
  else if (injection && (testRuns.length !== 1 || lacksFacts(text))) sides = await injection.read();
  if (sides.length === 0) return reports;

  const side = sumReports(sides);
  const empty = !side.failures?.length && !Object.values(side.counts ?? {}).some(Boolean);
  if (empty) return reports;
  if (junit && testRuns.length > 1) {
    return [...reports.filter((report) => !testRuns.includes(report)), mergeSideReport(sumReports(testRuns), side)];
  }
  return text ? reports.map((report) => report === text ? mergeSideReport(text, side) : report) : [...reports, side];
}
