import { replaceRuns } from "../collections.ts";
import type { Settings } from "../config/settings.ts";
import type { Ending, Row } from "../lines/types.ts";
import { clipRow, closeLines, gapRows, isCheaperThanGap } from "./gaps.ts";
import type { Item } from "./types.ts";
import { weighRows } from "./weigh.ts";
import { LENGTHS } from "./weights.ts";

export interface CuttableRows {
  items(): readonly Item[];
  /** The kept rows, with a marker at every gap. Without a choice, all rows. */
  rows(kept?: (item: Item) => boolean): readonly Row[];
}

/** Unclaimed rows as something to cut by importance. Each gap names its lines in the raw log. */
export function cuttableRows(rows: readonly Row[], settings: Settings, ending: Ending): CuttableRows {
  let cuttable: CuttableRows | undefined;
  const lines = () => cuttable ??= cuttableLines(rows, settings, ending);
  return { items: () => lines().items(), rows: (kept) => kept ? lines().rows(kept) : rows };
}

function cuttableLines(rows: readonly Row[], settings: Settings, ending: Ending): CuttableRows {
  let weights: number[] | undefined;
  // Weighing costs a search of every line, which output that fits whole does not need.
  const weightOf = (index: number) => (weights ??= weighRows(rows, settings, ending))[index];
  const part = (index: number, share: number, size: number): Item => ({
    size,
    get weight() {
      return share * weightOf(index);
    },
  });
  // An item is a row, or a further stretch of a long one.
  const parts = rows.map((row, index): Item[] => {
    const { length } = row.text;
    if (row.omitted) return [];
    if (row.kind !== "source") {
      return LENGTHS.slice(0, LENGTHS.findIndex(({ chars }) => length <= chars) + 1).map(({ chars, share }, step) =>
        part(index, share, Math.min(length, chars) - (step > 0 ? LENGTHS[step - 1].chars : -1))
      );
    }
    // Source is shown unaltered or not at all, so never as the tail of a line that came in parts.
    const continues = rows[index - 1]?.last === row.first && (rows[index - 1].open || rows[index - 1].omitted);
    return continues && settings.source ? [] : [part(index, 1, length + 1)];
  });
  const clipped = new Map<Item, Row>();

  function shown(row: Row, own: Item[], kept: (item: Item) => boolean): Row | undefined {
    let step = 0;
    while (step < own.length && kept(own[step])) step++;
    if (step === 0 || step === own.length) return step === 0 ? undefined : row;
    if (!clipped.has(own[step])) clipped.set(own[step], clipRow(row, LENGTHS[step - 1].chars));
    return clipped.get(own[step]);
  }

  return {
    items: () => parts.flat(),
    rows(kept = () => true) {
      const chosen = rows.map((row, index) => shown(row, parts[index], kept));
      const withGaps = replaceRuns(
        chosen.map((row, index) => row ?? rows[index]),
        (_, index) => !chosen[index],
        (run) => isCheaperThanGap(run) ? run : gapRows(run.length > 1 ? run.map(withoutLevels) : run),
      );
      return closeLines(withGaps);
    },
  };
}

function withoutLevels(row: Row): Row {
  return row.omitted ? { ...row, omitted: {} } : row;
}
