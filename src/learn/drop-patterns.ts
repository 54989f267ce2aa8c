import { logLevel } from "../text/log-level.ts";
import { matters } from "../text/matters.ts";

const MAX_PATTERNS = 3;

/** A pattern is worth suggesting where it takes this share of the text, in this many lines of a run on average. */
const MIN_SHARE = 0.1;
const MIN_LINES = 10;

/** A line's first two words that hold no number, with whatever stands among them as a wildcard. */
function patternOf(line: string): string | undefined {
  const parts: string[] = [];
  let words = 0;
  for (const token of line.slice(0, 200).trim().split(/\s+/, 6)) {
    const fixed = /[a-z]{2}/i.test(token) && !/[\d/\\']/.test(token);
    if (!fixed && words > 0) break;
    parts.push(fixed ? token.replace(/[.*+?^${}()|[\]]/g, "\\$&") : "\\S+");
    if (fixed) words++;
    if (words === 2) break;
  }
  return words > 0 ? `^${/^\s/.test(line) ? "\\s+" : ""}${parts.join("\\s+")}\\s` : undefined;
}

/** Patterns for the bulk lines that most of these outputs share, and that match no line which tells of trouble. */
export function dropPatterns(outputs: readonly string[]): string[] {
  const found = new Map<string, { chars: number; lines: number; outputs: Set<number> }>();
  const trouble: string[] = [];
  outputs.forEach((output, index) => {
    for (const line of output.split("\n")) {
      if (matters(line) || /^(?:WARN|ERROR)$/.test(logLevel(line) ?? "") || /\bwarn/i.test(line)) trouble.push(line);
      const pattern = patternOf(line);
      if (!pattern) continue;
      const tally = found.get(pattern) ?? { chars: 0, lines: 0, outputs: new Set() };
      tally.chars += line.length;
      tally.lines++;
      tally.outputs.add(index);
      found.set(pattern, tally);
    }
  });
  const total = outputs.reduce((chars, { length }) => chars + length, 0);
  return [...found]
    .filter(([, tally]) => tally.chars >= total * MIN_SHARE && tally.lines >= outputs.length * MIN_LINES)
    .filter(([pattern, tally]) => {
      const expression = new RegExp(pattern);
      return tally.outputs.size * 2 > outputs.length && !trouble.some((line) => expression.test(line));
    })
    .sort(([, a], [, b]) => b.chars - a.chars)
    .slice(0, MAX_PATTERNS)
    .map(([pattern]) => pattern);
}
