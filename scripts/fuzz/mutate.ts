import type { Dice } from "./dice.ts";

const ODDITIES = [
  ..."\n\r\t\0\"'\\{}[]()<>:,|#%-= ",
  "\x1b[",
  "\ufeff",
  "é",
  "😀",
  "\u2028",
  "-1",
  "9".repeat(30),
  "__proto__",
];
const UNITS = [..." a1A.:-=/\\\"'([{<|_\t─", "a ", "a:", "a/", "1.", ":1", " (", "a.", "::", "\x1b[1m"];

/** Damages a text in a few ways, with parts of others and with long runs of one unit. */
export function mutate(text: string, others: readonly string[], dice: Dice): string {
  for (let count = 1 + dice.below(4); count > 0; count--) {
    const at = dice.below(text.length + 1);
    const lineStart = text.lastIndexOf("\n", at) + 1;
    const other = dice.pick([text, dice.pick(others)]).split(/(?<=\n)/);
    const from = dice.below(other.length);
    const unit = dice.pick(UNITS);
    const edits: [start: number, end: number, inserted: string][] = [
      [at, at + dice.below(20), ""],
      [lineStart, text.indexOf("\n", at + dice.below(400)) + 1 || text.length, ""],
      [at, text.length, ""],
      [at, at + dice.below(2), dice.pick(ODDITIES)],
      [lineStart, lineStart, other.slice(from, from + 1 + dice.below(12)).join("")],
      [at, at + dice.below(2) * 5, unit.repeat(50_000 / unit.length)],
    ];
    const [start, end, inserted] = dice.pick(edits);
    text = text.slice(0, start) + inserted + text.slice(end);
  }
  return text.toWellFormed();
}
