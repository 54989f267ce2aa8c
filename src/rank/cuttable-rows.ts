import type { Settings } from "../config/settings.ts";
import { unbundle } from "../lines/bundle.ts";
import { toPieces } from "../lines/row.ts";
import type { Ending, Row } from "../lines/types.ts";
import { clipRow } from "./clip-row.ts";
import { closeLines, gapRows, isCheaperThanGap, replaceRuns } from "./gap.ts";
import type { Cuttable, Item } from "./types.ts";
import { weighRows } from "./weigh-rows.ts";

/** A long line is shown up to one of these lengths, each of which matters so much less than the line's ends. */
const LENGTHS = [
  { chars: 120, discount: 0 },
  { chars: 400, discount: 0 },
  { chars: 1200, discount: 8 },
  { chars: 4000, discount: 22 },
  { chars: Infinity, discount: 50 },
];

/** Unclaimed rows as something to cut by importance. Each gap names its lines in the raw log. */
export function cuttableRows(rows: readonly Row[], settings: Settings, ending: Ending): Cuttable {
  let cuttable: Cuttable | undefined;
  const lines = () => cuttable ??= cuttableLines(unbundle(rows), settings, ending);
  return { items: () => lines().items(), render: (kept) => kept ? lines().render(kept) : toPieces(rows) };
}

function cuttableLines(rows: readonly Row[], settings: Settings, ending: Ending): Cuttable {
  let weights: number[] | undefined;
  // Weighing costs a search of every line, which output that fits whole does not need.
  const weightOf = (index: number) => (weights ??= weighRows(rows, settings, ending))[index];
  const parts = rows.map((row, index) => {
    const { length } = row.text;
    if (row.omitted) return [];
    if (row.kind !== "source") {
      return LENGTHS.filter((_, step) => step === 0 || length > LENGTHS[step - 1].chars).map((
        { chars, discount },
        step,
      ) => new Part(weightOf, index, discount, Math.min(length, chars) - (LENGTHS[step - 1]?.chars ?? -1)));
    }
    // Source is shown unaltered or not at all, so never as the tail of a line that came in parts.
    const continues = rows[index - 1]?.last === row.first && (rows[index - 1].open || rows[index - 1].omitted);
    return continues && settings.source ? [] : [new Part(weightOf, index, 0, length + 1)];
  });
  const clipped = new Map<Item, Row>();

  function shown(row: Row, own: Part[], kept: (item: Item) => boolean): Row | undefined {
    let step = 0;
    while (step < own.length && kept(own[step])) step++;
    if (step === 0 || step === own.length) return step === 0 ? undefined : row;
    if (!clipped.has(own[step])) clipped.set(own[step], clipRow(row, LENGTHS[step - 1].chars));
    return clipped.get(own[step]);
  }

  return {
    items: () => parts.flat(),
    render(kept = () => true) {
      const chosen = rows.map((row, index) => shown(row, parts[index], kept));
      const withGaps = replaceRuns(
        chosen.map((row, index) => row ?? rows[index]),
        (_, index) => !chosen[index],
        (run) => isCheaperThanGap(run) ? run : gapRows(run.length > 1 ? run.map(withoutLevels) : run),
      );
      return toPieces(closeLines(withGaps));
    },
  };
}

function withoutLevels(row: Row): Row {
  return row.omitted ? { ...row, omitted: {} } : row;
}

/** A row, or a further stretch of a long one. */
class Part implements Item {
  readonly size: number;
  readonly #weightOf: (index: number) => number;
  readonly #index: number;
  readonly #discount: number;

  constructor(weightOf: (index: number) => number, index: number, discount: number, size: number) {
    this.#weightOf = weightOf;
    this.#index = index;
    this.#discount = discount;
    this.size = size;
  }

  get weight(): number {
    const weight = this.#weightOf(this.#index);
    return weight - this.#discount * weight / 100;
  }
}
