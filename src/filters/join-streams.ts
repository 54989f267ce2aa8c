import { mergeSideReport } from "../report/merge-side-report.ts";
import type { Report } from "../report/types.ts";

/**
 * Without `2>&1`, a run may have its failures on stderr and its totals in the pipe, as Vitest's does. Returns the
 * reports of stderr, each with its other half, or undefined where none has one.
 */
export function joinStreams(ofStderr: readonly Report[], ofStdout: readonly Report[]): Report[] | undefined {
  const halves = [...ofStdout];
  const joined = ofStderr.map((report) => {
    const at = report.unfinished ? halves.findIndex(({ tool }) => tool === report.tool) : -1;
    if (at < 0) return report;
    const [half] = halves.splice(at, 1);
    const { failures, diagnostics } = mergeSideReport(report, half);
    return { ...half, failures, diagnostics };
  });
  return joined.some((report, at) => report !== ofStderr[at]) ? joined : undefined;
}
