import type { Entry } from "./entry.ts";
import type { Ending } from "../lines/types.ts";
import { ALARM } from "../text/matters.ts";

/** Shorter output is all window. */
const MIN_LINES = 50;
const SAMPLE_LINES = 300;
const SMALL_WORD = /(?<=^| )(?:the|of|and|to|an?|is|are|was|that|it|in|we|you|for|with|this|be)(?= )/gi;
const MARKDOWN = /^(?:```|#{2,4} [A-Z])/;

/** Which rules fit the output: none for prose, and windows only for a long log of something that went wrong. */
export function kindOfText(entries: readonly Entry[], { exit, signal }: Ending = {}): "prose" | "failure" | "other" {
  const alarmed = entries.some(({ trouble, row }) => trouble === ALARM && row.kind !== "source");
  const failed = Boolean(exit || signal) || entries.some(({ role }) => role === "verdict");
  if (!(failed && alarmed) && !entries.at(-1)?.step.number && isProse(entries)) return "prose";
  return (failed || alarmed) && entries.length >= MIN_LINES ? "failure" : "other";
}

/** Prose may speak of errors and quote logs. Unlike a log, much of it is sentences that differ, or it has headings. */
function isProse(entries: readonly Entry[]): boolean {
  let chars = 0, inSentences = 0, marks = 0;
  for (let at = 0; at < entries.length; at += Math.ceil(entries.length / SAMPLE_LINES)) {
    const { row, level, nth, trouble } = entries[at];
    const text = row.text.slice(0, 200);
    chars += text.length;
    if (MARKDOWN.test(text)) marks++;
    if (!level && nth === 1 && trouble < ALARM && (text.match(SMALL_WORD)?.length ?? 0) > 1) inSentences += text.length;
  }
  return inSentences > chars / (marks >= 4 ? 20 : 3);
}
