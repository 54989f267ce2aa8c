import type { Entry } from "../budget/entry.ts";
import type { Ending } from "../pipeline/types.ts";
import { ALARM } from "../text/matters.ts";

/** Shorter output is all window. */
const MIN_LINES = 50;
const SMALL_WORD = /\b(?:the|of|and|to|an?|is|are|was|that|it|in|we|you)\b(?![-_/.])/gi;

/** Whether the output is a log with errors, of which only the windows around them and the end are needed. */
export function hasErrorWindows(entries: readonly Entry[], { exit, signal }: Ending = {}): boolean {
  if (entries.length < MIN_LINES) return false;
  if (entries.some(({ role }) => role === "verdict")) return true;
  const alarmed = entries.some(({ trouble, row }) => trouble === ALARM && row.kind !== "source");
  return exit || signal ? alarmed || !isProse(entries) : alarmed && !isProse(entries);
}

/** Prose may speak of errors. Unlike a log, it has many different lines with small words in them. */
function isProse(entries: readonly Entry[]): boolean {
  const lines = entries.filter(({ blank }) => !blank);
  const sample = lines.filter((_, index) => index % Math.ceil(lines.length / 200) === 0);
  const sentences = sample.filter(({ row, level }) =>
    !level && (row.text.slice(0, 200).match(SMALL_WORD)?.length ?? 0) > 1
  );
  return sentences.length > sample.length / 3;
}
