import { groupBy } from "../collections.ts";
import { explainsFailure, hasOneFailureEach } from "./headline.ts";
import { strayErrors } from "./members.ts";
import type { Diagnostic, Failure, Report } from "./types.ts";
import { gistOf } from "./values.ts";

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
  /** The same test fails for another cause. */
  different: Finding[];
  /** Gone from a run that did not get as far or left tests out, so not known to be fixed. */
  notRerun: Finding[];
  /** The numbers in one line; undefined where nothing failed in either run. */
  summary: string | undefined;
}

interface Entry {
  finding: Finding;
  tool: string;
  /** The same for a finding that only moved. */
  key: string;
  /** A failure's cause, without what changes from run to run. */
  cause: string;
  /** It is one of the reasons why the run failed. */
  failing: boolean;
  /** It may be one of several failed checks of one test. */
  isCheck?: boolean;
  /** It is an error outside the tests. */
  isStray?: boolean;
}

/** The counts of tests that ran to a verdict, and of those that were left out or are now expected to fail. */
const VERDICT = /^(?:pass|fail|ok$)/;
const LEFT_OUT = /^(?:skip|deselect|ignor|pending|todo|filtered|disabled|xfail|expected|not.run|did.not)/;
/** Line numbers, temporary folders and generated ids. */
const VOLATILE = /(?<=:|\bline )\d+|\/(?:tmp|var\/folders)\/\S*|\b(?=[a-f-]{0,8}\d)[\da-f-]{8,64}\b/g;

function entriesOf({ reports, failed }: ReportedRun): Entry[] {
  const warningsFail = failed && !reports.some(explainsFailure);
  const steady = (text: string) => gistOf(text).replace(VOLATILE, "");
  return reports.flatMap((report) => {
    const { tool, failures = [], diagnostics = [] } = report;
    const isCheck = !hasOneFailureEach(report);
    const strays = strayErrors(report);
    return [
      ...failures.map((finding): Entry => {
        const { id, testFile, file, message, details = [], diff = [], causes } = finding;
        if (strays.has(finding)) {
          // Which test it comes after is a matter of timing, so it is known by its cause.
          return { finding, tool, key: `${tool} ${file} ${steady(message)}`, cause: "", failing: true, isStray: true };
        }
        const key = `${tool} ${id ? `${testFile ?? ""} ${id}` : testFile ?? file}`;
        const cause = [message, causes?.at(-1)?.message, ...details, ...diff.filter((line) => /^[-+]/.test(line))];
        return { finding, tool, key, cause: steady(cause.join("\n")), failing: true, isCheck };
      }),
      ...diagnostics.map((finding): Entry => {
        const { severity, file, code, message } = finding;
        const failing = severity === "error" || (warningsFail && severity === "warning");
        return { finding, tool, key: `${tool} ${file} ${code} ${steady(message)}`, cause: "", failing };
      }),
    ];
  });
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
  const known = new Set(earlier.map(({ key, cause }) => `${key}\n${cause}`));
  const changed = new Set(current.filter(({ key, cause }) => !known.has(`${key}\n${cause}`)).map(unitOf));

  // Totals may count errors whose text went to another stream. Nothing is known of those.
  const hidesErrors = now.reports.some((report) =>
    (report.counts?.errors ?? report.counts?.error ?? 0) > strayErrors(report).size
  );
  const gone = earlier.filter((entry) => entry.failing && !paired.has(entry) && !(entry.isStray && hidesErrors));
  const goneByTool = groupBy(gone, ({ tool }) => tool);
  const missed = new Map([...goneByTool.keys()].map((tool) => [tool, testsMissed(tool, before, now)]));
  const passed = new Set(now.reports.flatMap(({ passedNames = [] }) => passedNames));
  const isFixed = ({ tool, finding }: Entry) =>
    missed.get(tool) === 0 || ("id" in finding ? passed.has(finding.id) : !now.failed);
  const failing = current.filter((entry) => entry.failing);
  const groups = [
    gone.filter(isFixed),
    failing.filter((entry) => !paired.has(entry)),
    failing.filter((entry) => paired.has(entry) && !changed.has(unitOf(entry))),
    failing.filter((entry) => paired.has(entry) && changed.has(unitOf(entry))),
    gone.filter((entry) => !isFixed(entry)),
  ];
  const [fixed, fresh, still, different, notRerun] = groups.map((entries) => entries.map(({ finding }) => finding));
  const allMissed = [...missed.values()].reduce((sum, count) => sum + count, 0);
  const count = (entries: Entry[]) => new Set(entries.map(unitOf)).size;
  const tests = summarize(groups.map((entries) => count(entries.filter(({ isStray }) => !isStray))), allMissed);
  // One test that was left out may have caused any number of errors.
  const errors = summarize(groups.map((entries) => count(entries.filter(({ isStray }) => isStray))), Infinity);
  const summary = errors ? `${tests ? `${tests}; ` : ""}errors outside tests: ${errors}` : tests;
  return { fixed, new: fresh, still, different, notRerun, summary };
}

/** The same for all failed checks of one test. Any other finding stands for itself. */
function testOf(finding: Finding): string | Finding {
  return "id" in finding && finding.id ? `${finding.testFile ?? finding.file} ${finding.id}` : finding;
}

/** What an entry is counted as. */
function unitOf({ finding, isCheck }: Entry): string | Finding {
  return isCheck ? testOf(finding) : finding;
}

/** How many of the tests that a tool ran before it may not have run now. Infinity where it did not get as far. */
function testsMissed(tool: string, before: ReportedRun, now: ReportedRun): number {
  const reportsOf = ({ reports }: ReportedRun) => reports.filter((report) => report.tool === tool);
  const count = (run: ReportedRun, words: RegExp) =>
    reportsOf(run).flatMap(({ counts = {} }) => Object.entries(counts))
      .reduce((sum, [word, count]) => words.test(word) ? sum + count : sum, 0);
  const ranTests = reportsOf(before).some(({ failures = [] }) => failures.some(({ id }) => id !== ""));
  if (reportsOf(now).length === 0) {
    // A compiler that has nothing more to say gives no report, and the tests that it let run show it.
    return !now.failed || (!ranTests && now.reports.some(({ counts }) => counts)) ? 0 : Infinity;
  }
  if (reportsOf(now).some(({ unfinished }) => unfinished)) return Infinity;
  if (!ranTests) return 0;
  // Without a count of passes, only a verdict such as a failed build shows that tests did not run.
  if (reportsOf(now).some(({ hidesPasses }) => hidesPasses)) {
    return reportsOf(now).some(({ verdict }) => verdict) ? Infinity : 0;
  }
  // An error beside a test's result, as in its teardown, is no test of its own.
  const strays = reportsOf(now).reduce((sum, report) => sum + strayErrors(report).size, 0);
  const ran = count(now, VERDICT) + Math.max(0, count(now, /^error/) - strays);
  const fewer = count(before, VERDICT) - ran;
  return Math.max(0, fewer, count(now, LEFT_OUT) - count(before, LEFT_OUT));
}

/** Where fewer tests were missed than failures are gone, some are fixed, but nobody can tell which. */
function summarize([fixed, fresh, still, different, notRerun]: number[], missed: number): string | undefined {
  if (fixed + fresh + still + different + notRerun === 0) return undefined;
  const parts = [`${fixed} fixed`, `${fresh} new`, `${still} still failing`];
  if (different > 0) parts.push(`${different} ${different === 1 ? "fails" : "fail"} differently`);
  if (notRerun > 0) parts.push(`${notRerun} ${missed < notRerun ? "passed or not rerun" : "not rerun"}`);
  return parts.join(", ");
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
