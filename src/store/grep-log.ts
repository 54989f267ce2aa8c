import { stripEscapes } from "../lines/clean-line.ts";
import { plural } from "../text/plural.ts";
import type { LogLine } from "./read-log.ts";

const LINE_CHARS = 500;

/** The matching lines with their numbers, as `grep -n` prints them, and the count of those past the cap. */
export function grepLog(
  lines: Iterable<LogLine>,
  pattern: RegExp,
  { context, maxMatches }: { context: number; maxMatches: number },
): string {
  const shown: string[] = [];
  const recent: { number: number; text: string }[] = [];
  let matches = 0;
  let lastShown = 0;
  let lastMatch = -Infinity;
  function show(number: number, separator: string, text: string, at = 0): void {
    if (context > 0 && lastShown > 0 && number > lastShown + 1) shown.push("--");
    shown.push(`${number}${separator}${around(text, at)}`);
    lastShown = number;
  }

  for (const { first: number, bytes } of lines) {
    const text = stripEscapes(bytes.toString()).replace(/\r?\n$/, "");
    const at = text.search(pattern);
    if (at >= 0) matches++;
    if (at >= 0 && matches <= maxMatches) {
      for (const line of recent.splice(0)) show(line.number, "-", line.text);
      show(number, ":", text, at);
      lastMatch = number;
    } else if (number <= lastMatch + context) show(number, "-", text);
    else {
      recent.push({ number, text });
      if (recent.length > context) recent.shift();
    }
  }
  if (matches > maxMatches) {
    shown.push(`… ${plural(matches - maxMatches, "more matching line")}; --max-count shows them`);
  }
  return shown.map((line) => `${line}\n`).join("");
}

/** The part of a long line that holds the match. */
function around(text: string, at: number): string {
  const start = Math.max(0, Math.min(at - LINE_CHARS / 2, text.length - LINE_CHARS));
  const after = text.length - start - LINE_CHARS;
  const part = text.slice(start, start + LINE_CHARS).toWellFormed();
  return `${start > 0 ? `[${start} chars]…` : ""}${part}${after > 0 ? `…[${after} chars]` : ""}`;
}
