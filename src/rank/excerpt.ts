import { countEach, replaceRuns } from "../collections.ts";
import { changesInText, changesOfDiff, contextOfChanges, equalChanges } from "../formats/diff.ts";
import { CALM, matters, troubleIn } from "../text/matters.ts";
import { plural } from "../text/plural.ts";
import { heaviestWithin } from "./fit.ts";
import { DOUBLING, EVIDENCE, lossByDoubling } from "./weights.ts";

/** A line of evidence under a report's row. */
export interface Evidence {
  text: string;
  /** How much less it weighs than its row. */
  discount: number;
  /** It is a changed line of a diff. */
  isChange?: boolean;
  /** It marks a gap of so many lines. */
  omitted?: number;
  /** It starts a list of so many further places, which a gap has to count too. */
  places?: number;
}

/** What is known of the failure that the lines belong to. */
export interface Subject {
  /** Its message. Lines that name the same things matter more. */
  message?: string;
  /** Whether a line only repeats what its diff shows. */
  isNeedless?(line: string): boolean;
}

/** The room for a line, on average, and what a line costs beside its text. */
const USUAL_LINE = 70;
const LINE_COST = 10;
/** Evidence is cut only where it is so many times its room, and a gap has to save more characters than this. */
const WORTH_CUTTING = 1.3;
const WORTH_A_GAP = 64;
/** A shape of line that stands more often than this is repetition. */
const MAX_ALIKE = 3;

const CAUSE = /^\s*(?:caused by|\[cause\]|root cause|inner ?exception|--->)/i;
const EXCEPTION = /^\s*(?:Uncaught )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?: \S/;
/** The label of a value that a check compared. It counts near the top of a message only. */
const COMPARED =
  /^\s*(?:E\s+)?(?:expected|actual|received|got|want|left|right|but(?: was)?|which|panic value|class|message)\s*:/i;
const COMPARED_LINES = 4;
const IN_LIBRARY = /\/(?:node_modules|site-packages|lib\/python[\d.]*)\/|<frozen |\(node:internal/;
const FRAME = /\.[a-z]+(?::|", line )\d/;
const FRAMES_FOLDER = /^\s+in \S+:$/;
const DISTINCTIVE_WORD = /\w{5,}|\d{2,}/g;

/** The lines that matter most, in the room of about `max` usual ones. Changes and a root cause come before all else. */
export function excerpt(
  lines: readonly string[],
  kind: "details" | "diff" | "output",
  max: number,
  subject: Subject = {},
): Evidence[] {
  const evidence = weighEvidence(lines, kind, subject, lines.length > max);
  if (max === Infinity) return evidence;
  const room = max * USUAL_LINE;
  const isShort = lines.length <= max || evidence.reduce((sum, line) => sum + costOf(line), 0) <= room * WORTH_CUTTING;
  // A long line is clipped later, and takes no more room here than two usual ones.
  const items = evidence.map((line) => ({ weight: -line.discount, size: Math.min(costOf(line), 2 * USUAL_LINE) }));
  const least = isShort ? EVIDENCE.needless : EVIDENCE.repetition;
  const kept = heaviestWithin(items.filter(({ weight }) => -weight < least), isShort ? Infinity : room);
  return withGaps(evidence, (at) => kept.has(items[at]) || evidence[at].discount <= EVIDENCE.essential, WORTH_A_GAP);
}

/** The kept lines, with a count at each gap. Lines stay where a gap would save no more than `worth` characters. */
export function withGaps(lines: readonly Evidence[], kept: (index: number) => boolean, worth: number): Evidence[] {
  return replaceRuns(lines, ({ omitted }, index) => omitted !== undefined || !kept(index), (gap) => {
    if (gap.reduce((size, line) => size + (line.omitted ? Infinity : costOf(line)), 0) <= worth) return gap;
    const omitted = gap.reduce((count, line) => count + (line.omitted ?? 1), 0);
    const places = gap.reduce((count, line) => count + (line.places ?? 0), 0);
    const text = `… ${plural(omitted, "line")}${places > 0 ? ` with ${plural(places, "more place")}` : ""}`;
    return [{ text, discount: 0, omitted }];
  });
}

export function isComparedValue(line: string): boolean {
  return COMPARED.test(line);
}

function costOf({ text }: Evidence): number {
  return text.trimStart().length + LINE_COST;
}

/** The lines that say where a printed exception was raised: its innermost frame in the project, with a stack's folder. */
function originOf(lines: readonly string[], error: number): number[] {
  if (error < 0) return [];
  const folder = FRAMES_FOLDER.test(lines[error + 1] ?? "") ? [error + 1] : [];
  // Python prints the frames above the message, and the innermost one last.
  for (const step of [1, -1]) {
    for (let at = error + step; /^\s/.test(lines[at] ?? ""); at += step) {
      if (FRAME.test(lines[at]) && !IN_LIBRARY.test(lines[at])) return [...folder, at];
    }
  }
  return [];
}

function weighEvidence(
  lines: readonly string[],
  kind: "details" | "diff" | "output",
  subject: Subject,
  isLong: boolean,
): Evidence[] {
  if (lines.length === 0) return [];
  const allChanged = kind === "diff" ? changesOfDiff(lines) : changesInText(lines);
  // A snapshot may have one change in each of its many items. That is said once, with its count.
  const frequent = isLong
    ? [...equalChanges(lines, allChanged).values()].filter(({ length }) => length > MAX_ALIKE)
    : [];
  const repeated = new Set(frequent.flatMap((stretches) => stretches.slice(1).flat()));
  const counts = new Map(frequent.map((stretches) => [stretches[0].at(-1), stretches.length]));
  const changed = allChanged.map((isChanged, index) => isChanged && !repeated.has(index));
  const hasChanges = changed.includes(true);
  const context = hasChanges ? contextOfChanges(lines, changed) : new Set();
  const rootCause = lines.findLastIndex((line) => CAUSE.test(line));
  const printedError = kind === "output" ? lines.findIndex((line) => EXCEPTION.test(line)) : -1;
  const origin = originOf(lines, printedError);
  const named = new Set(subject.message?.match(DISTINCTIVE_WORD));
  const shapes = lines.map((line) => line.replace(/\d+/g, ""));
  const totals = countEach(shapes);
  const seen = new Set<string>();
  const said = new Set<string>();
  const changes = new Map<string, number>();

  function discountOf(line: string, index: number, isNew: boolean): number {
    if (index === rootCause) return EVIDENCE.rootCause;
    if (index === printedError) return EVIDENCE.printedError;
    if (origin.includes(index)) return EVIDENCE.place;
    if (repeated.has(index)) return EVIDENCE.needless;
    if (changed[index]) {
      // Each sign is counted apart, so that a long block of removed lines leaves room for the added ones.
      const sign = /[-+?!]/.exec(line)![0];
      changes.set(sign, (changes.get(sign) ?? 0) + 1);
      return EVIDENCE.change + lossByDoubling(DOUBLING.changes, changes.get(sign)!) + (isNew ? 0 : EVIDENCE.likeChange);
    }
    if (kind === "details" && !hasChanges && index < COMPARED_LINES && isComparedValue(line)) return EVIDENCE.compared;
    // A message such as "Expecting actual:" says nothing without its next line.
    if (kind === "details" && !hasChanges && index === 0 && subject.message?.endsWith(":")) return EVIDENCE.compared;
    if (context.has(index)) return EVIDENCE.context;
    if ((kind === "diff" && hasChanges) || subject.isNeedless?.(line)) return EVIDENCE.needless;
    const isRepetition = !isNew && index < lines.length - 1 && totals.get(shapes[index])! > MAX_ALIKE;
    if (isRepetition || (IN_LIBRARY.test(line) && !matters(line))) return EVIDENCE.repetition;
    const words = line.match(DISTINCTIVE_WORD) ?? [];
    const before = said.size;
    for (const word of words) said.add(word);
    const bonus = (troubleIn(line) > CALM ? EVIDENCE.troubleBonus : 0) +
      (words.some((word) => named.has(word)) ? EVIDENCE.namedBonus : 0) +
      EVIDENCE.newWordsBonus * (said.size - before) / (words.length || 1) +
      EVIDENCE.endBonus / (1 + Math.min(index, lines.length - 1 - index));
    return (kind === "output" ? EVIDENCE.output : EVIDENCE.details) - bonus;
  }

  return lines.map((line, index) => {
    const isNew = !seen.has(shapes[index]);
    seen.add(shapes[index]);
    const text = counts.has(index) ? `${line} (×${counts.get(index)})` : line;
    return { text, discount: discountOf(line, index, isNew), isChange: changed[index] };
  });
}
