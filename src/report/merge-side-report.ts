import type { Failure, Report } from "./types.ts";

const WORD = /[\p{L}\p{N}_]+/gu;

/** Whether a side file could tell more than the report from the printed text does. */
export function lacksFacts(report: Report | undefined): boolean {
  if (!report?.counts || report.unfinished) return true;
  const { failures = [] } = report;
  return failures.length < failedCount(report) ||
    failures.some(({ message, line, frames }) => !message || !(line ?? frames?.length));
}

/** The report from the text, with the side file's counts and the failures or places that the text lacks. */
export function mergeSideReport(text: Report, side: Report): Report {
  const unmatched = new Map<string, Failure[]>();
  for (const failure of side.failures ?? []) {
    const key = lastWord(failure);
    if (!unmatched.get(key)?.push(failure)) unmatched.set(key, [failure]);
  }
  const failures = (text.failures ?? []).map((failure) => {
    const twin = unmatched.get(lastWord(failure))?.shift();
    const placed = failure.line ?? failure.frames?.length;
    if (!twin || (placed && failure.message)) return failure;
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
  const agrees = text.counts && !text.unfinished && failedCount(text) >= failedCount(side);
  return {
    ...text,
    diagnostics: text.diagnostics?.length ? text.diagnostics : side.diagnostics,
    counts: agrees ? text.counts : side.counts,
    failures: failures.concat([...unmatched.values()].flat().slice(0, missing)),
  };
}

/** Several files of one run as one report. */
export function sumReports(reports: readonly Report[]): Report {
  const counts: Record<string, number> = {};
  for (const report of reports) {
    for (const [word, count] of Object.entries(report.counts ?? {})) counts[word] = (counts[word] ?? 0) + count;
  }
  return {
    tool: reports[0].tool,
    counts,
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
