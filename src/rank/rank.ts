import type { Entry } from "./entry.ts";
import type { Outlook } from "./outlook.ts";

/** Only this many of the heaviest entries are compared word by word. */
const COMPARED = 3000;
const SHORT = 100;
const WORD = /[\p{L}\d]{2,}/gu;
/** What a line loses with no new word, and at most with a smaller share of them than `FRESH`. */
const ECHO = 30;
const STALE = 14;
const FRESH = 0.25;
/** A line that a report stands for only fills what the report leaves. */
const CLAIMED = 10;

/**
 * The final weight of each weighed entry. A line loses for saying what a heavier one has said. Then the text as a whole
 * is put on the reports' scale, so that neither a flood of lines nor a flood of rows can push out the best of the other.
 */
export function rank(entries: readonly Entry[], { failed, source }: Outlook): number[] {
  const heaviestFirst = () => entries.filter(isText).sort((a, b) => b.weight - a.weight);
  for (const entry of entries) if (entry.row.claimed) entry.weight -= CLAIMED;
  if (!source) discountRepeats(heaviestFirst().slice(0, COMPARED));

  let chars = 0;
  for (const entry of heaviestFirst()) {
    if (entry.pinned) continue;
    const floor = failed && entry.weight > 30 && !entry.row.claimed ? 92 - chars / 100 : 0;
    entry.weight = Math.min(Math.max(entry.weight, floor), 99 - 54 * chars / (chars + 3500));
    chars += Math.min(entry.row.text.length, 400);
  }

  // Between two lines that are shown, a short one is worth more than the marker in its place.
  const own = (entry?: Entry) => entry && isText(entry) ? entry.weight : 0;
  return entries.map((entry, at) => {
    const short = entry.row.text.length <= SHORT && !entry.row.omitted && !entry.familiar;
    return Math.max(own(entry), short ? Math.min(own(entries[at - 1]), own(entries[at + 1])) : 0);
  });
}

function isText({ blank, row }: Entry): boolean {
  return !blank && !row.omitted;
}

function discountRepeats(entries: readonly Entry[]): void {
  const said = new Set<string>();
  for (const entry of entries) {
    const words = entry.row.text.slice(0, 2000).match(WORD) ?? [];
    const before = said.size;
    for (const word of words) said.add(word);
    if (entry.pinned || entry.role || entry.row.kind === "source" || words.length === 0 || entry.weight <= STALE) {
      continue;
    }
    const fresh = (said.size - before) / words.length;
    const discount = fresh === 0 ? ECHO : STALE * Math.max(0, 1 - fresh / FRESH);
    entry.weight = Math.max(STALE, entry.weight - discount);
  }
}
