import { appendTo } from "../text/append-to.ts";
import { isStackLine } from "../text/is-stack-line.ts";
import { ALARM, CALM, hasPassed, MENTION, WARNING } from "../text/matters.ts";
import { type Entry, isQuiet, isRepetition } from "./entry.ts";
import { ORDINARY, TOP } from "./weights.ts";

/** Passing tests log errors too, so those weigh less than a test that failed. */
const BESIDE_FAILED_TESTS = 4;
const FAILED_TEST = /\bFAIL|^\s*(?:not ok|[✗✖✘✕●]|\d+\) )/;
const TOTAL = /(?:^|[ (])[1-9]\d{0,8} (?:tests? )?(?:errors?|failed|failures?|failing|problems?)\b(?!:)/;
/** Kinds of alarm that are counted apart from the others. */
const [FAILED_TESTS, TOTALS] = [ALARM + 1, ALARM + 2];
const INDENTED = /^(?:\[\w+\] )?[\s|>]/;

/**
 * Weighs the lines that tell of trouble, and those around them. The first errors are the likeliest cause and the last
 * sum up, so those between weigh less, as do repeats. Lines are counted among those with the same `penalty`.
 */
export function weighTrouble(entries: readonly Entry[], penalty: (entry: Entry) => number): void {
  const groupOf = (entry: Entry, kind: number) => kind + 8 * Math.round(penalty(entry));
  const groups = new Map<number, Entry[]>();
  for (const entry of entries) {
    if (entry.trouble === CALM || entry.familiar || entry.role === "verdict") continue;
    const key = groupOf(entry, kindOf(entry));
    appendTo(groups, key, entry);
  }
  for (const group of groups.values()) {
    const { trouble } = group[0];
    const failedTests = groups.get(groupOf(group[0], FAILED_TESTS)) ?? group;
    const top = trouble === ALARM ? TOP.alarm : trouble === MENTION ? TOP.mention : TOP.warning;
    weighInOrder(group, failedTests === group || kindOf(group[0]) === TOTALS ? top : top - BESIDE_FAILED_TESTS);
  }
  spread(entries);
}

function kindOf({ trouble, row: { text } }: Entry): number {
  if (trouble !== ALARM) return trouble;
  return TOTAL.test(text) ? TOTALS : FAILED_TEST.test(text) ? FAILED_TESTS : ALARM;
}

function weighInOrder(group: readonly Entry[], top: number): void {
  const isNew = (entry: Entry) => entry.nth === 1 || !isRepetition(entry);
  let after = group.filter(isNew).length;
  let before = 0;
  for (const entry of group) {
    const fresh = isNew(entry);
    const inward = fresh ? Math.min(before++, 1.5 * --after) : Math.min(before, after);
    const repeats = fresh ? 0 : Math.min(22, 3 * Math.log2(entry.nth)) + Math.min(12, 4 * Math.log2(entry.times));
    entry.weight = top - Math.min(20, 4 * Math.log2(1 + inward)) - repeats;
  }
}

/** Trouble lends weight to what follows it, far down an indented block or a trace, and to a few lines before it. */
function spread(entries: readonly Entry[]): void {
  const own = entries.map(({ weight }) => weight);
  for (const direction of [1, -1]) {
    let glow = 0;
    for (let at = direction > 0 ? 0 : entries.length - 1; at >= 0 && at < entries.length; at += direction) {
      const entry = entries[at];
      if (glow > ORDINARY && own[at] >= glow) glow = 0;
      else if (glow > ORDINARY) {
        const broken = entry.row.omitted || entry.step !== entries[at - direction].step;
        glow = broken ? 0 : glow - fading(entry, direction > 0);
        entry.weight = Math.max(entry.weight, glow);
      }
      if (own[at] > glow) glow = own[at] - (entry.trouble === WARNING ? 4 : 1);
    }
  }
}

function fading(entry: Entry, after: boolean): number {
  const { text } = entry.row;
  if (entry.blank) return 2;
  if (hasPassed(text) || entry.members > 1) return 14;
  if (isStackLine(text)) return after ? 0.6 : 2;
  if (INDENTED.test(text)) return after ? (isRepetition(entry) ? 1.5 : 0.6) : 4;
  return isQuiet(entry) || isRepetition(entry) ? 9 : after ? 3 : 6;
}
