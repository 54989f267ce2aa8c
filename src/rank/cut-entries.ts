import type { Entry } from "./entry.ts";
import { gapRows, isCheaperThanGap, replaceRuns } from "./gap.ts";
import { CALM } from "../text/matters.ts";

/** Replaces the entries that `isCut` picks by markers, which take in the markers beside them. */
export function cutEntries(entries: readonly Entry[], isCut: (entry: Entry, index: number) => boolean): Entry[] {
  const cut = entries.map((entry, index) => entry.row.omitted !== undefined || isCut(entry, index));
  const goes = (entry: Entry, index: number) => cut[index] || (entry.blank && (cut[index - 1] || cut[index + 1]));
  return replaceRuns(entries, goes, (run) => {
    if (run.length === 1 && run[0].row.omitted) return run;
    const rows = run.map(({ row }) => row);
    if (isCheaperThanGap(rows)) return run;
    const nothing = { trouble: CALM, level: undefined, role: undefined, blank: false, pinned: false, members: 1 };
    const levelOf = (index: number) => run[index].members === 1 ? run[index].level : undefined;
    return gapRows(rows, levelOf).map((row) => ({ ...run[0], ...nothing, row }));
  });
}
