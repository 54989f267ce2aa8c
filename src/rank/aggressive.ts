import type { Settings } from "../config/settings.ts";
import { isStackLine } from "../formats/traces/trace.ts";
import { isFromCi, withoutMarkers, withoutTimes } from "../lines/ci-services.ts";
import type { Ending, Row } from "../lines/types.ts";
import { ALARM } from "../text/matters.ts";
import { USUAL_CHARS_PER_TOKEN } from "./fit.ts";
import { clipRow } from "./gaps.ts";
import { cutLines, isQuiet, isRepetition, type LogLine } from "./log-line.ts";
import { RankedLines } from "./ranked-lines.ts";
import { MANY } from "./shapes.ts";
import { keepsValues, mergeNearDuplicates, templateText } from "./templates.ts";
import { LINE } from "./weights.ts";

/** Shorter output is not cut down to windows around its errors. */
const MIN_LINES_FOR_WINDOWS = 50;
/** Between windows, a template has to stand for this many lines to be worth more than a gap. */
const MANY_BETWEEN_WINDOWS = 20;
/** The very same message is shown this often. After that it is repetition. */
const MAX_SAME = 3;
const LINE_CHARS = 20_000;

/** Log levels, near-duplicates and windows around errors, on lines without their CI timestamps and markers. */
export class AggressiveLevel extends RankedLines {
  /**
   * A report leaves out source excerpts and the tool's own framing, as its reader can run the tool again. The reader of
   * a CI job's log often cannot, so there such lines may fill what a budget has left.
   */
  readonly readsClaimed: boolean;
  #inCi = false;
  #chars = 0;

  constructor(settings: Settings) {
    super(settings);
    this.readsClaimed = (settings.maxTokens ?? Infinity) < Infinity && settings.format === "auto";
  }

  override add(rows: readonly Row[]): void {
    const admitted: Row[] = [];
    for (const row of rows) {
      this.#inCi ||= this.readsClaimed && isFromCi(row);
      this.#chars += row.text.length;
      if (row.claimed && !this.#inCi) continue;
      if (row.prefix !== "") setPrefix(row, withoutTimes(row.prefix));
      admitted.push(row);
    }
    super.add(admitted);
  }

  protected override applyLevel(weighed: LogLine[], ending: Ending | undefined, long: boolean): LogLine[] {
    const lines = this.#withoutNeedlessClaimed(weighed, ending);
    const alarmed = lines.some(({ trouble, row }) => trouble === ALARM && row.kind !== "source");
    const failed = Boolean(ending?.exit || ending?.signal) || lines.some(({ role }) => role === "verdict");
    const prose = !(failed && alarmed) && !lines.at(-1)?.step.number && isProse(lines);
    if (prose && !long) return lines;
    const windows = (!prose && (failed || alarmed) && lines.length >= MIN_LINES_FOR_WINDOWS) ||
      (long && lines.some(({ row }) => row.omitted));
    const records = errorRecords(lines, ending?.exit !== 0);
    const isFree = (line: LogLine) => !records.has(line) && isMergeable(line, windows);
    const merged = mergeNearDuplicates(lines, isFree, windows ? MANY_BETWEEN_WINDOWS : MANY);
    const isRoutine = routineLines(merged, long);
    return cutLines(merged, (line, index) => {
      if (line.members > 1 || records.has(line)) return false;
      if (isQuiet(line)) return isRoutine(line, index);
      return windows && line.weight < LINE.relevant && !(line.familiar && ending?.exit === 0);
    });
  }

  protected override show(lines: LogLine[]): Row[] {
    return lines.flatMap((line) => {
      const { row } = line;
      const prefix = row.prefix && withoutMarkers(row, line.role);
      if (prefix === undefined) return [];
      setPrefix(row, prefix);
      if (line.members > 1) return clipRow({ ...row, text: templateText(line), latin1: false }, LINE_CHARS);
      return row.kind === "source" || line.pinned ? row : clipRow(row, LINE_CHARS);
    });
  }

  /** Of the lines that a report stands for, only evidence of a failure is needed, and none in a log that fits whole. */
  #withoutNeedlessClaimed(lines: LogLine[], ending: Ending | undefined): LogLine[] {
    if (!this.#inCi) return lines;
    const needed = this.#chars > USUAL_CHARS_PER_TOKEN * this.settings.maxTokens! && ending?.exit !== 0;
    const stepFailed = ending !== undefined && lines.some(({ step }) => step.failure > 0);
    return lines.filter(({ row, step, index, weight }) =>
      !row.claimed || (needed && weight >= LINE.relevant && (!stepFailed || (step.failure > 0 && index <= step.end)))
    );
  }
}

function setPrefix(row: Row, prefix: string): void {
  if (prefix === row.prefix) return;
  row.prefix = prefix;
  row.kind = "edited";
}

function isMergeable(line: LogLine, windows: boolean): boolean {
  const { row, members, times, weight } = line;
  if (members > 1) return true;
  if (row.kind === "source" || row.open || row.omitted || row.first !== row.last || isQuiet(line)) return false;
  return keepsValues(line) ? times > MAX_SAME : isRepetition(line) && (!windows || weight < LINE.evidence);
}

/** The sample that decides whether a text is prose: this many lines, each up to this length. */
const SAMPLE = { lines: 300, chars: 200 };
/** Prose has `share` of its characters in sentences. With `marks` Markdown headings or fences, `markdownShare` is enough. */
const PROSE = { share: 1 / 3, markdownShare: 1 / 20, marks: 4 };
const SMALL_WORD = /(?<=^| )(?:the|of|and|to|an?|is|are|was|that|it|in|we|you|for|with|this|be)(?= )/gi;
const MARKDOWN = /^(?:```|#{2,4} [A-Z])/;

/** Prose may speak of errors and quote logs. Unlike a log, much of it is sentences that differ, or it has headings. */
function isProse(lines: readonly LogLine[]): boolean {
  let chars = 0, inSentences = 0, marks = 0;
  for (let at = 0; at < lines.length; at += Math.ceil(lines.length / SAMPLE.lines)) {
    const { row, level, nth, trouble } = lines[at];
    const text = row.text.slice(0, SAMPLE.chars);
    chars += text.length;
    if (MARKDOWN.test(text)) marks++;
    if (!level && nth === 1 && trouble < ALARM && (text.match(SMALL_WORD)?.length ?? 0) > 1) inSentences += text.length;
  }
  return inSentences > chars * (marks >= PROSE.marks ? PROSE.markdownShare : PROSE.share);
}

const CONTEXT_LINES = 2;
/** A trace starts within this many lines of its error. */
const TRACE_REACH = 30;
const LOGGED = /\d\d:\d\d|level/;
const INDENTED_AFTER_TAG = /^\[\w+\] {2}/;

/** The lines that no rule of this level touches: errors and a logger's warnings, with their context and whole trace. */
function errorRecords(lines: readonly LogLine[], failed: boolean): Set<LogLine> {
  const records = new Set<LogLine>();
  // How many more lines are context, belong to the latest frame, and may still start a trace.
  let context = 0, ofFrame = 0, reach = 0;
  let isShown = false;
  lines.forEach((line, at) => {
    const { level, row } = line;
    // What a passing run printed too does not explain a failure, though a logger's record stays all the same.
    const startsRecord = (level === "WARN" || level === "ERROR" || line.trouble === ALARM) &&
      !(failed && line.familiar && !LOGGED.test(row.text));
    if (line.pinned || line.role === "verdict") records.add(line);
    if (row.omitted || line.members > 1) context = ofFrame = reach = 0;
    else if (startsRecord) {
      reach = TRACE_REACH;
      isShown = line.times <= MAX_SAME;
      if (!isShown) return;
      for (const earlier of lines.slice(Math.max(0, at - CONTEXT_LINES), at + 1)) records.add(earlier);
      context = CONTEXT_LINES;
      return;
    }
    if (context > 0) records.add(line);
    context--;
    if (reach === 0) return;
    if (isStackLine(row.text) || (level && INDENTED_AFTER_TAG.test(row.text))) {
      isShown ||= line.times === 1;
      reach = TRACE_REACH;
      // Python puts source and carets under a frame, and Go a function above the next.
      ofFrame = isShown ? CONTEXT_LINES + 1 : 0;
    } else if (level) ofFrame = reach = 0;
    else reach--;
    if (ofFrame > 0) records.add(line);
    if (!line.blank) ofFrame--;
  });
  return records;
}

/** With fewer routine lines than this, the text is not a logger's. */
const MIN_ROUTINE_LINES = 5;
/** Routine lines that resemble no others stay, as long as they are at most one in this many lines. */
const RARE_AMONG = 200;
const LAST_LINES = 2;

/** Picks a logger's INFO and DEBUG lines, which become counts, except the rare ones and the last. */
function routineLines(lines: readonly LogLine[], long: boolean): (line: LogLine, index: number) => boolean {
  const quiet = lines.filter(isQuiet);
  if (quiet.length < MIN_ROUTINE_LINES && !long) return () => false;
  const total = lines.at(-1)?.index ?? 0;
  const fewAreRare = quiet.filter((line) => !isRepetition(line)).length <= total / RARE_AMONG;
  return (line, index) => {
    const fromEnd = lines.length - 1 - index;
    return isRepetition(line) ? fromEnd > 0 || total < RARE_AMONG : !fewAreRare && fromEnd >= LAST_LINES;
  };
}
