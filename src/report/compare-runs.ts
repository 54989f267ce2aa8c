import { groupBy } from "./cluster.ts";
import { explainsFailure, hasOneFailureEach } from "./headline.ts";
import type { Diagnostic, Failure, Report } from "./types.ts";

export type Finding = Failure | Diagnostic;

/** A run's normalized reports, and whether it failed. */
export interface ReportedRun {
  reports: readonly Report[];
  failed: boolean;
}

/** What became of one run's failures in the next. */
export interface Comparison {
  fixed: Finding[];
  new: Finding[];
  still: Finding[];
  /** Gone from a run that did not get as far, so not known to be fixed. */
  notRerun: Finding[];
  /** The numbers in one line; undefined where nothing failed in either run. */
  summary: string | undefined;
}

interface Entry {
  finding: Finding;
  tool: string;
  /** The same for a finding that only moved. */
  key: string;
  /** It is one of the reasons why the run failed. */
  failing: boolean;
  /** It may be one of several failed checks of one test. */
  isCheck?: boolean;
}

function entriesOf({ reports, failed }: ReportedRun): Entry[] {
  const warningsFail = failed && !reports.some(explainsFailure);
  const wording = (message: string) => message.replace(/(?<=:|\bline )\d+/g, "");
  const withChecks = reports.map((report) => ({ ...report, isCheck: !hasOneFailureEach(report) }));
  return withChecks.flatMap(({ tool, failures = [], diagnostics = [], isCheck }) => [
    ...failures.map((finding) => {
      const name = `${finding.testFile ?? ""} ${finding.id}`;
      return {
        finding,
        tool,
        failing: true,
        isCheck,
        key: `${tool} ${finding.id ? name : `${finding.testFile ?? finding.file}`}`,
      };
    }),
    ...diagnostics.map((finding) => {
      const failing = finding.severity === "error" || (warningsFail && finding.severity === "warning");
      return { finding, tool, failing, key: `${tool} ${finding.file} ${finding.code} ${wording(finding.message)}` };
    }),
  ]);
}

export function compareRuns(before: ReportedRun, now: ReportedRun): Comparison {
  const earlier = entriesOf(before);
  const current = entriesOf(now);
  const paired = new Set<Entry>();
  // Among equal findings, those that stayed on their line pair up first, so that the one left over is the new one.
  for (const key of [(entry: Entry) => `${entry.key} ${entry.finding.line}`, (entry: Entry) => entry.key]) {
    const open = groupBy(earlier.filter((entry) => !paired.has(entry)), key);
    for (const entry of current) {
      const twin = paired.has(entry) ? undefined : open.get(key(entry))?.pop();
      if (twin) paired.add(entry).add(twin);
    }
  }
  // A test that fails more or fewer of its checks than before is still failing.
  const stillFailing = new Set([...paired].map(({ finding }) => testOf(finding)));
  for (const entry of earlier.concat(current)) {
    if (entry.isCheck && stillFailing.has(testOf(entry.finding))) paired.add(entry);
  }
  const tools = new Set(earlier.map(({ tool }) => tool));
  const unreached = new Set([...tools].filter((tool) => now.failed && !gotAsFar(tool, before, now)));
  const pick = (entries: Entry[], holds: (entry: Entry) => boolean) =>
    entries.filter((entry) => entry.failing && holds(entry));
  const groups = [
    pick(earlier, (entry) => !paired.has(entry) && !unreached.has(entry.tool)),
    pick(current, (entry) => !paired.has(entry)),
    pick(current, (entry) => paired.has(entry)),
    pick(earlier, (entry) => !paired.has(entry) && unreached.has(entry.tool)),
  ];
  const [fixed, fresh, still, notRerun] = groups.map((entries) => entries.map(({ finding }) => finding));
  return { fixed, new: fresh, still, notRerun, summary: summarize(groups.map(countTests)) };
}

/** The same for all failed checks of one test. Any other finding stands for itself. */
function testOf(finding: Finding): string | Finding {
  return "id" in finding && finding.id ? `${finding.testFile ?? finding.file} ${finding.id}` : finding;
}

/** Whether a failed run gave a tool as much to do as the one before. */
function gotAsFar(tool: string, before: ReportedRun, now: ReportedRun): boolean {
  const of = ({ reports }: ReportedRun) => reports.filter((report) => report.tool === tool);
  const tests = (run: ReportedRun) =>
    of(run).reduce((sum, { counts = {} }) => sum + (counts.passed ?? 0) + (counts.failed ?? 0), 0);
  // A compiler that has nothing more to say gives no report, and the tests that it let run show it.
  if (of(now).length === 0) return tests(before) === 0 && now.reports.some(({ counts }) => counts);
  return !of(now).some(({ unfinished }) => unfinished) && tests(now) >= tests(before);
}

function countTests(entries: Entry[]): number {
  return new Set(entries.map(({ finding, isCheck }) => isCheck ? testOf(finding) : finding)).size;
}

function summarize([fixed, fresh, still, notRerun]: number[]): string | undefined {
  if (fixed + fresh + still + notRerun === 0) return undefined;
  return `${fixed} fixed, ${fresh} new, ${still} still failing${notRerun > 0 ? `, ${notRerun} not rerun` : ""}`;
}

/** The reports with their findings in the order of `rank`, lowest first. */
export function reorder(reports: readonly Report[], rank: (finding: Finding) => number): Report[] {
  const sorted = <T extends Finding>(findings: T[] = []) => findings.toSorted((a, b) => rank(a) - rank(b));
  return reports.map((report) => ({
    ...report,
    failures: sorted(report.failures),
    diagnostics: sorted(report.diagnostics),
  }));
}
