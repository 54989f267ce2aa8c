import type { Report } from "../types.ts";

export type Totals = Pick<Report, "counts" | "verdict" | "seconds">;

const LINE = /^(?:=+ )?(\d.{0,300}?|no tests .{0,60}?) in (\d+(?:\.\d+)?)(?:s| seconds)(?: \([\w:, ]+\))?(?: =+)?$/;
const COUNT = /^(\d+) ([a-z]+(?: [a-z]+)?)$/;
const OWN_WORD = /^(?:failed|passed|skipped|deselected|xfailed|xpassed|errors?|warnings?)$/;
const COLLECTED = /^(?:no tests ran|(?:no|\d+|\d+\/\d+) tests? collected)\b/;

/** Reads pytest's last line. */
export function readTotals(text: string): Totals | undefined {
  const line = LINE.exec(text);
  if (!line) return undefined;
  const [, summary, time] = line;
  const seconds = Number(time);
  if (COLLECTED.test(summary)) return { verdict: summary, seconds };
  const parts = summary.split(", ").map((part) => COUNT.exec(part));
  if (!parts.every((part) => part !== null) || !OWN_WORD.test(parts[0][2])) return undefined;
  return { counts: worstFirst(Object.fromEntries(parts.map(([, count, word]) => [word, Number(count)]))), seconds };
}

export function worstFirst(counts: Record<string, number>): Record<string, number> {
  const rank = (word: string) => ["passed", "error", "errors", "failed"].indexOf(word);
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => rank(b) - rank(a)));
}
