import { type Entry, isQuiet, isRepetition } from "./entry.ts";

/** With fewer routine lines than this, the text is not a logger's. */
const MIN_LINES = 5;
/** A routine line that is unlike all others stays, where there is at most one in so many. */
const RARE = 200;
const LAST_LINES = 2;

/** Picks a logger's INFO and DEBUG lines, which become counts, except the rare ones and a last word. */
export function routineLines(entries: readonly Entry[], long: boolean): (entry: Entry, index: number) => boolean {
  let quiet = 0, rare = 0;
  for (const entry of entries) {
    if (!isQuiet(entry)) continue;
    quiet++;
    if (!isRepetition(entry)) rare++;
  }
  if (quiet < MIN_LINES && !long) return () => false;
  const lines = entries.at(-1)?.index ?? 0;
  const fewRare = rare <= lines / RARE;
  return (entry, index) => {
    if (!isQuiet(entry)) return false;
    const fromEnd = entries.length - 1 - index;
    return isRepetition(entry) ? fromEnd > 0 || lines < RARE : !fewRare && fromEnd >= LAST_LINES;
  };
}
