import { type Entry, isRepetition, raise } from "./entry.ts";
import { MANY } from "./families.ts";
import type { Outlook } from "./outlook.ts";
import { TOP } from "./weights.ts";

/** How many lines to either side make a line's surroundings. */
const REACH = 20;

/** A line stands out where nearly all around it is repetition, and the more so the fewer do. */
export function weighRarity(entries: readonly Entry[], { source }: Outlook): void {
  const repeated = new Float64Array(entries.length + 1);
  const total = new Float64Array(entries.length + 1);
  const candidates: number[] = [];
  entries.forEach((entry, at) => {
    const { row, blank } = entry;
    const lines = blank ? 0 : Math.min(REACH, row.last - row.first + 1);
    const common = lines > 1 || isRepetition(entry);
    repeated[at + 1] = repeated[at] + (common ? lines : 0);
    total[at + 1] = total[at] + lines;
    if (!common && !blank && !row.omitted && !entry.familiar && (source || row.kind !== "source")) candidates.push(at);
  });
  const rare = candidates.filter((at) => {
    const from = Math.max(0, at - REACH), to = Math.min(entries.length, at + REACH + 1);
    return repeated[to] - repeated[from] >= Math.max(10, 0.8 * (total[to] - total[from]));
  });
  for (const at of rare) raise(entries[at], TOP.rare - 6 * Math.log2(rare.length) - 2 * (entries[at].times - 1));

  // Beside a passing run that printed most of the same, what is new stands out in the same way.
  const fresh = entries.some(({ familiar }) => familiar)
    ? entries.filter((entry) => !entry.familiar && !entry.blank && !entry.row.omitted && entry.nth < MANY)
    : [];
  for (const entry of fresh) raise(entry, TOP.end - 6 * Math.log2(fresh.length));
}
