// Gives each line of text its weight. The numbers are in weights.ts.
import { appendTo } from "../collections.ts";
import type { Settings } from "../config/settings.ts";
import { isStackLine } from "../formats/traces/trace.ts";
import type { Step } from "../lines/ci-services.ts";
import type { Ending, Row } from "../lines/types.ts";
import { ALARM, CALM, hasPassed, MENTION, WARNING } from "../text/matters.ts";
import { isQuiet, isRepetition, type LogLine, LogLineReader } from "./log-line.ts";
import { MANY } from "./shapes.ts";
import {
  DISCOUNT,
  DISTANCE,
  DOUBLING,
  FADING,
  FAMILIAR_SHARE,
  LINE,
  lossByDistance,
  lossByDoubling,
  TEXT,
} from "./weights.ts";

/** The weight of each unclaimed row. A reducer that has cut some rows has weighed the rest, knowing all of them. */
export function weighRows(rows: readonly Row[], settings: Settings, ending: Ending): number[] {
  if (rows.every(({ weight }) => weight !== undefined)) return rows.map(({ weight }) => weight!);
  const reader = new LogLineReader(settings);
  const lines = rows.map((row) => reader.read(row));
  weigh(lines, settings, ending);
  return finalWeights(lines, settings, ending);
}

/** Weighs lines by their trouble, their rarity, their position and their step. Without an `ending`, more is to come. */
export function weigh(lines: readonly LogLine[], { source = false }: Settings, ending?: Ending): void {
  const stepFailed = lines.some(({ step }) => step.failure > 0);
  const taskFailed = lines.some(({ task }) => task?.failed);
  const openStep = ending ? undefined : lines.at(-1)?.step;

  function discountOf({ step, task, index }: LogLine): number {
    const forTask = taskFailed && task && !task.failed ? DISCOUNT.passedTask : 0;
    if (!stepFailed || step === openStep) return forTask;
    const inFailure = step.failure > 0 && index <= step.end;
    return forTask + (inFailure ? lossByDoubling(DOUBLING.failedSteps, step.failure) : DISCOUNT.passedStep);
  }

  for (const line of lines) line.weight = 0;
  weighTrouble(lines, discountOf);
  lendToNeighbours(lines);
  weighRarity(lines, source);
  weighStarts(lines, source);
  const top = ending?.exit !== 0 && !source ? LINE.end : LINE.calmEnd;
  weighEnds(lines, { top, source, stepFailed: stepFailed && ending !== undefined, taskFailed });
  for (const line of lines) {
    const { role, task, step } = line;
    if (role === "heading" && (task ? task.failed : step.failure > 0)) line.weight = LINE.heading;
    line.weight = Math.max(LINE.least, line.weight - discountOf(line));
    if (role === "verdict") line.weight = LINE.verdict - lossByDoubling(DOUBLING.verdicts, step.failure || 1);
    else if (line.familiar) line.weight *= FAMILIAR_SHARE;
    if (line.pinned) line.weight = LINE.pinned;
  }
}

function raise(line: LogLine, weight: number): void {
  if (weight > line.weight) line.weight = weight;
}

const FAILED_TEST = /\bFAIL|^\s*(?:not ok|[✗✖✘✕●]|\d+\) )/;
const TOTAL = /(?:^|[ (])[1-9]\d{0,8} (?:tests? )?(?:errors?|failed|failures?|failing|problems?)\b(?!:)/;
/** Towards the middle, weight falls this many times faster from the last error than from the first. */
const FIRST_OVER_LAST = 1.5;

/**
 * The first errors are the likeliest cause and the last sum up, so those between weigh less, as do repeats. A line is
 * counted among those of its own kind that have the same discount.
 */
function weighTrouble(lines: readonly LogLine[], discountOf: (line: LogLine) => number): void {
  const groupOf = (line: LogLine, kind: string) => `${kind} ${Math.round(discountOf(line))}`;
  const groups = new Map<string, LogLine[]>();
  for (const line of lines) {
    if (line.trouble === CALM || line.familiar || line.role === "verdict") continue;
    appendTo(groups, groupOf(line, kindOfTrouble(line)), line);
  }
  for (const group of groups.values()) {
    const kind = kindOfTrouble(group[0]);
    const isAside = kind !== "failed test" && kind !== "total" && groups.has(groupOf(group[0], "failed test"));
    const top = LINE[kind === "mention" || kind === "warning" ? kind : "alarm"];
    const isNew = (line: LogLine) => line.nth === 1 || !isRepetition(line);
    let [before, after] = [0, group.filter(isNew).length];
    for (const line of group) {
      const fresh = isNew(line);
      if (fresh) after--;
      const outward = Math.min(before, fresh ? FIRST_OVER_LAST * after : after);
      if (fresh) before++;
      const forRepeating = fresh
        ? 0
        : lossByDoubling(DOUBLING.sameShape, line.nth) + lossByDoubling(DOUBLING.sameMessage, line.times);
      line.weight = top - (isAside ? DISCOUNT.besideFailedTests : 0) -
        lossByDoubling(DOUBLING.errorsOutward, 1 + outward) - forRepeating;
    }
  }
}

function kindOfTrouble({ trouble, row: { text } }: LogLine): "warning" | "mention" | "total" | "failed test" | "alarm" {
  if (trouble !== ALARM) return trouble === MENTION ? "mention" : "warning";
  return TOTAL.test(text) ? "total" : FAILED_TEST.test(text) ? "failed test" : "alarm";
}

const INDENTED = /^(?:\[\w+\] )?[\s|>]/;

/** Trouble lends weight to what follows it, far down an indented block or a trace, and to a few lines before it. */
function lendToNeighbours(lines: readonly LogLine[]): void {
  const own = lines.map(({ weight }) => weight);
  for (const side of ["after", "before"] as const) {
    const direction = side === "after" ? 1 : -1;
    let lent = 0;
    for (let at = direction > 0 ? 0 : lines.length - 1; at >= 0 && at < lines.length; at += direction) {
      const line = lines[at];
      if (lent > LINE.ordinary) {
        const ends = own[at] >= lent || line.row.omitted || line.step !== lines[at - direction].step;
        lent = ends ? 0 : lent - fadingOver(line, side);
        raise(line, lent);
      }
      if (own[at] > lent) lent = own[at] - (line.trouble === WARNING ? FADING.fromWarning : FADING.fromError);
    }
  }
}

function fadingOver(line: LogLine, side: "after" | "before"): number {
  const { text } = line.row;
  if (line.blank) return FADING.blank;
  if (hasPassed(text) || line.members > 1) return FADING.passedTest;
  if (isStackLine(text)) return FADING.frame[side];
  if (INDENTED.test(text)) return (isRepetition(line) ? FADING.indentedRepetition : FADING.indented)[side];
  return isQuiet(line) || isRepetition(line) ? FADING.routine : FADING.other[side];
}

/** A line stands out where, of the lines within reach to either side, this share and this many are repetition. */
const SURROUNDINGS = { reach: 20, share: 0.8, least: 10 };

/** The fewer lines stand out, the more each weighs. */
function weighRarity(lines: readonly LogLine[], source: boolean): void {
  const { reach, share, least } = SURROUNDINGS;
  // Running totals of the raw lines, and of those that are repetition.
  const total = new Float64Array(lines.length + 1);
  const repeated = new Float64Array(lines.length + 1);
  const candidates: number[] = [];
  lines.forEach((line, at) => {
    const { row, blank } = line;
    const count = blank ? 0 : Math.min(reach, row.last - row.first + 1);
    const common = count > 1 || isRepetition(line);
    repeated[at + 1] = repeated[at] + (common ? count : 0);
    total[at + 1] = total[at] + count;
    if (!common && isText(line) && !line.familiar && (source || row.kind !== "source")) candidates.push(at);
  });
  const rare = candidates.filter((at) => {
    const [from, to] = [Math.max(0, at - reach), Math.min(lines.length, at + reach + 1)];
    return repeated[to] - repeated[from] >= Math.max(least, share * (total[to] - total[from]));
  });
  const weight = LINE.rare - lossByDoubling(DOUBLING.rareLines, rare.length);
  for (const at of rare) raise(lines[at], weight - DISCOUNT.rareAgain * (lines[at].times - 1));

  // Beside a passing run that printed most of the same, what is new stands out in the same way.
  if (!lines.some(({ familiar }) => familiar)) return;
  const fresh = lines.filter((line) => !line.familiar && isText(line) && line.nth < MANY);
  for (const line of fresh) raise(line, LINE.end - lossByDoubling(DOUBLING.rareLines, fresh.length));
}

/** A little of the start of the output, and much of the start of a file, a JSON document or a line in parts. */
function weighStarts(lines: readonly LogLine[], source: boolean): void {
  let documentStart = source ? 0 : undefined;
  lines.forEach((line, at) => {
    const { derived, open, first, last, kind } = line.row;
    if (!source) {
      const opens = (derived || open) && lines[at - 1]?.row.last !== last && lines[at + 1]?.row.first === first;
      if (opens) documentStart = at;
      else if (kind !== "source") documentStart = undefined;
    }
    if (documentStart === undefined) raise(line, Math.max(LINE.ordinary, LINE.start - DISCOUNT.afterStart * at));
    else raise(line, LINE.documentStart - lossByDistance(DISTANCE.fromDocumentStart, at - documentStart));
  });
}

/** In the distance from the end, an ordinary line counts as 1. These count differently. */
const LENGTH_OF = { stepBorder: 10, dullLine: 0.4, omittedLine: 0.3 };
/** The end is followed back for so many times the distance at which half its weight is lost. */
const END_REACH = 15;
/** What a job does after its last failed step is clearing up, and only so many of its last lines count. */
const CLEARING_UP_LINES = 2;

/** The lines that lead up to the end of a failed step or of the output. Each stream and failed task has its own end. */
function weighEnds(
  lines: readonly LogLine[],
  { top, source, stepFailed, taskFailed }: { top: number; source: boolean; stepFailed: boolean; taskFailed: boolean },
): void {
  const lastStep = lines.at(-1)?.step;
  const curve = lastStep?.number || lastStep?.failure ? DISTANCE.fromStepEnd : DISTANCE.fromEnd;
  const distances = new Map<unknown, number>();
  let failedStep: Step | undefined;
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at];
    const { step, task, row } = line;
    if (step.failure > 0 && step !== failedStep && line.index <= step.end) {
      failedStep = step;
      distances.clear();
    }
    if (step !== lines[at + 1]?.step && step !== failedStep) {
      distances.forEach((distance, track) => distances.set(track, distance + LENGTH_OF.stepBorder));
    }
    const track = taskFailed && task ? task.failed && task : row.stream;
    const distance = distances.get(track) ?? 0;
    if (distance >= (stepFailed && !failedStep ? CLEARING_UP_LINES : END_REACH * curve.halfway)) continue;
    const isRoutine = !source && (isQuiet(line) || isRepetition(line) || hasPassed(row.text));
    // The very last lines count even if they are routine.
    const forRoutine = isRoutine ? Math.min(DISCOUNT.routine, DISCOUNT.afterStart * (distance + 1)) : 0;
    const discount = line.role === "script" ? DISCOUNT.script : forRoutine;
    raise(line, top - lossByDistance(curve, distance) - discount);
    if (line.blank) continue;
    const ofGap = Math.min(curve.halfway, LENGTH_OF.omittedLine * (row.last - row.first));
    distances.set(track, distance + (row.omitted ? ofGap : discount || line.familiar ? LENGTH_OF.dullLine : 1));
  }
}

/** Only so many of the heaviest lines are compared word by word, each up to this length. */
const COMPARED = { lines: 3000, chars: 2000 };
const WORD = /[\p{L}\d]{2,}/gu;
/** With a smaller share of new words, a line says little that is new. */
const FRESH_SHARE = 0.25;
/** A line up to `SHORT_LINE` is short. A longer one counts as at most `CLIPPED_LINE`, since it can be clipped. */
const SHORT_LINE = 100;
const CLIPPED_LINE = 400;

/**
 * The weights of weighed lines beside a report's rows. A line loses for saying what a heavier one has said, and then
 * for the amount of heavier text.
 */
export function finalWeights(lines: readonly LogLine[], { source }: Settings, { exit }: Ending): number[] {
  const heaviestFirst = () => lines.filter(isText).sort((a, b) => b.weight - a.weight);
  for (const line of lines) if (line.row.claimed) line.weight -= DISCOUNT.claimed;
  if (!source) discountSaidWords(heaviestFirst().slice(0, COMPARED.lines));

  let chars = 0;
  for (const line of heaviestFirst()) {
    if (line.pinned) continue;
    if (exit !== 0 && line.weight > TEXT.least && !line.row.claimed) {
      raise(line, TEXT.floor - chars / TEXT.charsPerPoint);
    }
    line.weight = Math.min(line.weight, TEXT.top - lossByDistance(DISTANCE.heavierText, chars));
    chars += Math.min(line.row.text.length, CLIPPED_LINE);
  }

  // Between two lines that are shown, a short one is worth more than the marker in its place.
  const own = (line?: LogLine) => line && isText(line) ? line.weight : 0;
  return lines.map((line, at) => {
    const isShort = line.row.text.length <= SHORT_LINE && !line.row.omitted && !line.familiar;
    return Math.max(own(line), isShort ? Math.min(own(lines[at - 1]), own(lines[at + 1])) : 0);
  });
}

function isText({ blank, row }: LogLine): boolean {
  return !blank && !row.omitted;
}

function discountSaidWords(heaviestFirst: readonly LogLine[]): void {
  const said = new Set<string>();
  for (const line of heaviestFirst) {
    const words = line.row.text.slice(0, COMPARED.chars).match(WORD) ?? [];
    const before = said.size;
    for (const word of words) said.add(word);
    if (line.pinned || line.role || line.row.kind === "source" || words.length === 0) continue;
    const fresh = (said.size - before) / words.length;
    const discount = fresh === 0 ? DISCOUNT.noNewWord : DISCOUNT.fewNewWords * Math.max(0, 1 - fresh / FRESH_SHARE);
    line.weight = Math.max(Math.min(line.weight, LINE.stale), line.weight - discount);
  }
}
