import type { Ending, Settings } from "../pipeline/types.ts";
import { isStackLine } from "../text/is-stack-line.ts";
import { ALARM, CALM, hasPassed, MENTION, WARNING } from "../text/matters.ts";
import { type Entry, isQuiet } from "./entry.ts";
import { isOdd, MANY } from "./families.ts";

/** What is known of the output as a whole. */
export interface Outlook {
  /** It is not known to have ended with status 0. */
  failed: boolean;
  /** More of it is to come. */
  unfinished?: boolean;
  /** It is the text of a file. */
  source?: boolean;
}

export function outlookOf({ source }: Settings, ending?: Ending): Outlook {
  return { failed: ending?.exit !== 0, unfinished: !ending, source };
}

/** From this weight on, a line helps to explain the run. */
export const RELEVANT = 50;

const TOP = { pinned: 100, verdict: 97, alarm: 93, end: 90, heading: 88, rare: 84, mention: 76, warning: 60 };
/** What is taken off outside the step that failed, for each further step that failed, and in a lane that did not. */
const OFF = { step: 25, laterFailure: 6, lane: 20, besideTests: 4 };
/** A step further back is this many lines further from the end. */
const STEP_LINES = 10;
const FAILED_TEST = /\bFAIL|^\s*(?:not ok|[✗✖✘✕●]|\d+\) )/;
const INDENTED = /^(?:\[\w+\] )?[\s|>]/;

/** Sets each entry's weight: by its trouble, its nearness to trouble and to the end, its rarity and its step. */
export function weigh(entries: readonly Entry[], outlook: Outlook): void {
  const failedStep = entries.some(({ step }) => step.failure > 0);
  const failedLane = entries.some(({ lane }) => lane?.failed);
  const openStep = outlook.unfinished ? entries.at(-1)?.step : undefined;

  function penalty({ step, lane, index }: Entry): number {
    const ofLane = failedLane && lane && !lane.failed ? OFF.lane : 0;
    if (!failedStep || step === openStep) return ofLane;
    const inside = step.failure > 0 && index <= step.end;
    return ofLane + (inside ? OFF.laterFailure * Math.min(2, Math.log2(step.failure)) : OFF.step);
  }

  weighTrouble(entries, penalty);
  spread(entries);
  weighRarity(entries, outlook);
  weighEnds(entries, outlook, failedStep && !outlook.unfinished, failedLane);
  for (const entry of entries) {
    const { role, lane, step } = entry;
    if (role === "heading" && (lane ? lane.failed : step.failure > 0)) entry.weight = TOP.heading;
    entry.weight = Math.max(10, entry.weight - penalty(entry));
    if (role === "verdict") entry.weight = TOP.verdict - 8 * Math.log2(Math.max(1, step.failure));
    else if (entry.familiar) entry.weight /= 10;
    if (entry.pinned) entry.weight = TOP.pinned;
  }
}

/** Whether it is one of many lines that say much the same. */
export function isRepetition(entry: Entry): boolean {
  return entry.family.count >= MANY && !entry.blank && !isOdd(entry.family, entry.differs);
}

/** The first errors are the likeliest cause and the last sum up, so those between weigh less, as do repeats. */
function weighTrouble(entries: readonly Entry[], penalty: (entry: Entry) => number): void {
  const groups = new Map<number, Entry[]>();
  for (const entry of entries) {
    entry.weight = 0;
    if (entry.trouble === CALM || entry.familiar || entry.role === "verdict") continue;
    const key = entry.trouble + 4 * Number(isFailedTest(entry)) + 8 * Math.round(penalty(entry));
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  for (const group of groups.values()) {
    const { trouble } = group[0];
    // Passing tests log errors too.
    const beside = !isFailedTest(group[0]) && groups.has(ALARM + 4 + 8 * Math.round(penalty(group[0])))
      ? OFF.besideTests
      : 0;
    const top = (trouble === ALARM ? TOP.alarm : trouble === MENTION ? TOP.mention : TOP.warning) - beside;
    const isNew = (entry: Entry) => entry.nth === 1 || !isRepetition(entry);
    const kinds = group.reduce((count, entry) => count + Number(isNew(entry)), 0);
    let before = 0;
    for (const entry of group) {
      const inward = isNew(entry) ? Math.min(before, 1.5 * (kinds - ++before)) : Math.min(before, kinds - before);
      const repeats = isNew(entry)
        ? 0
        : Math.min(22, 3 * Math.log2(entry.nth)) + Math.min(12, 4 * Math.log2(entry.times));
      entry.weight = top - Math.min(20, 4 * Math.log2(1 + inward)) - repeats;
    }
  }
}

function isFailedTest({ trouble, row }: Entry): boolean {
  return trouble === ALARM && FAILED_TEST.test(row.text);
}

/** Trouble lends weight to what follows it, far down an indented block or a trace, and to a few lines before it. */
function spread(entries: readonly Entry[]): void {
  const own = entries.map(({ weight }) => weight);
  for (const direction of [1, -1]) {
    let glow = 0;
    for (let at = direction > 0 ? 0 : entries.length - 1; at >= 0 && at < entries.length; at += direction) {
      const entry = entries[at];
      if (glow > 30) {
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
  if (isStackLine(text)) return after ? 1 : 2;
  if (INDENTED.test(text)) return after ? (isRepetition(entry) ? 2 : 0.8) : 4;
  return isQuiet(entry) || isRepetition(entry) ? 9 : after ? 3 : 6;
}

/** A line stands out where nearly all around it is repetition, and the more so the fewer do. */
function weighRarity(entries: readonly Entry[], { source }: Outlook): void {
  const REACH = 20;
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

/** The lines that lead up to the end of a failed step or of the output, and a little of its start. */
function weighEnds(
  entries: readonly Entry[],
  { failed, source }: Outlook,
  failedStep: boolean,
  failedLane: boolean,
): void {
  // A CI job is long, and so is the way from a failure to the end of its step.
  const halfway = entries.at(-1)?.step.number || entries.at(-1)?.step.failure ? 40 : 6;
  const top = failed && !source ? TOP.end : TOP.end - 10;
  const distances = new Map<unknown, number>();
  let exhausted: unknown;
  let ended: Entry["step"] | undefined;
  for (let at = entries.length - 1; at >= 0; at--) {
    const entry = entries[at];
    const { step, lane, row } = entry;
    if (step.failure > 0 && step !== ended && entry.index <= step.end) {
      ended = step;
      distances.clear();
      exhausted = undefined;
    }
    if (step !== entries[at + 1]?.step && step !== ended) {
      distances.forEach((far, track) => distances.set(track, far + STEP_LINES));
    }
    raise(entry, source ? TOP.end - 50 * at / (at + 100) : Math.max(28, 48 - 2 * at));
    const own = failedLane && lane ? lane.failed ? lane : null : row.stream;
    if (own === exhausted) continue;
    const distance = distances.get(own) ?? 0;
    // What a job does after its last failed step is clearing up.
    if (distance >= (failedStep && !ended ? 2 : 15 * halfway)) {
      exhausted = own;
      continue;
    }
    const routine = isQuiet(entry) || isRepetition(entry) || hasPassed(row.text);
    const dull = entry.role === "preamble" ? 36 : routine && !source ? Math.min(12, 2 * distance + 2) : 0;
    raise(entry, top - 50 * distance / (distance + halfway) - dull);
    const length = row.omitted ? Math.min(halfway, 0.3 * (row.last - row.first)) : dull || entry.familiar ? 0.4 : 1;
    if (!entry.blank) distances.set(own, distance + length);
  }
}

function raise(entry: Entry, weight: number): void {
  if (weight > entry.weight) entry.weight = weight;
}
