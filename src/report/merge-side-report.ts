import { groupBy } from "../collections.ts";
import { sumCounts } from "./headline.ts";
import { ownFrames } from "./normalize.ts";
import type { Failure, Report } from "./types.ts";

const WORD = /[\p{L}\p{N}_]+/gu;

/** Whether a side file could tell more than the report from the printed text does. */
export function lacksFacts(report: Report | undefined): boolean {
  if (!report?.counts || report.unfinished) return true;
  const { failures = [] } = report;
  return failures.length < failedCount(report) ||
    failures.some((failure) => !hasMessage(failure) || !isPlaced(failure));
}

/** The report from the text, with the side file's counts and the failures or places that the text lacks. */
export function mergeSideReport(text: Report, side: Report): Report {
  const unmatched = new Set(side.failures);
  const byName = groupBy(unmatched, lastWord);
  const byPlace = groupBy(unmatched, innermostPlace);
  const take = (candidates: Failure[] = []) => {
    while (candidates.length > 0 && !unmatched.has(candidates[0])) candidates.shift();
    return unmatched.delete(candidates[0]) ? candidates[0] : undefined;
  };
  const own = text.failures ?? [];
  const namesakes = own.map((failure) => take(byName.get(lastWord(failure))));
  const failures = own.map((failure, index) => {
    const twin = namesakes[index] ?? (isPlaced(failure) ? take(byPlace.get(innermostPlace(failure))) : undefined);
    const addsPlace = twin && !isPlaced(failure) && isPlaced(twin);
    if (!twin || !(addsPlace || !hasMessage(failure))) return failure;
    // A recap line cuts the message to the terminal's width, so the side file's is the fuller one.
    return {
      ...twin,
      id: failure.id,
      testFile: failure.testFile ?? twin.testFile,
      output: failure.output ?? twin.output,
    };
  });
  // Tools spell one test's name differently in the two places, so only a surplus counts as missing.
  const missing = Math.max(0, (side.failures?.length ?? 0) - failures.length);
  // A side file may cover only some of the tests, as Swift's does.
  const knowsMore = failedCount(side) > failedCount(text) ||
    (!(text.counts && !text.unfinished) && total(side) >= total(text));
  return {
    ...text,
    diagnostics: text.diagnostics?.length ? text.diagnostics : side.diagnostics,
    counts: knowsMore ? side.counts : text.counts,
    failures: failures.concat([...unmatched].slice(0, missing)),
  };
}

/** Several files of one run as one report. */
export function sumReports(reports: readonly Report[]): Report {
  return {
    tool: reports[0].tool,
    counts: sumCounts(...reports.map(({ counts }) => counts)) ?? {},
    failures: reports.flatMap(({ failures = [] }) => failures),
    diagnostics: reports.flatMap(({ diagnostics = [] }) => diagnostics),
  };
}

function failedCount({ counts = {} }: Report): number {
  return (counts.failed ?? 0) + (counts.errors ?? counts.error ?? 0);
}

function lastWord({ id }: Failure): string {
  const [name, parameters = ""] = id.split(/(?=\[)/, 2);
  return (name.match(WORD)?.at(-1) ?? "") + parameters;
}

function total({ counts = {} }: Report): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

function isPlaced({ line, frames }: Failure): boolean {
  return Boolean(line ?? frames?.length);
}

function hasMessage({ message }: Failure): boolean {
  return !/^(?:failed)?$/i.test(message);
}

function innermostPlace(failure: Failure): string {
  const { file = "", line } = failure.line ? failure : ownFrames(failure.frames ?? [])[0] ?? {};
  return `${file.split(/[/\\]/).at(-1)}:${line}`;
}
