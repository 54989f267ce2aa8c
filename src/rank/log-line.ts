import { replaceRuns } from "../collections.ts";
import type { Settings } from "../config/settings.ts";
import { annotationOf, CiSteps, CiTasks, type Role, type Step, type TaskRun } from "../lines/ci-services.ts";
import { matchesAny } from "../lines/row.ts";
import type { Row } from "../lines/types.ts";
import { type LogLevel, logLevel } from "../text/log-level.ts";
import { ALARM, CALM, MENTION, troubleIn, WARNING } from "../text/matters.ts";
import { lineSignature } from "./familiar-lines.ts";
import { gapRows, isCheaperThanGap } from "./gaps.ts";
import { Families, type Family, isOdd, MANY, Words } from "./shapes.ts";

/** A row with the features that it is weighed by. */
export interface LogLine {
  row: Row;
  /** Its position among the rows that were read. */
  index: number;
  /** A grade of `troubleIn`. */
  trouble: number;
  level: LogLevel | undefined;
  blank: boolean;
  /** Its near-duplicates, its position among them from 1, and the words in which it differs from the first. */
  family: Family;
  nth: number;
  differs: number;
  /** A hash of what it says, timestamps aside, and how often that has been said up to here. */
  message: number;
  times: number;
  /** How many rows it stands for, where it is a template. */
  members: number;
  step: Step;
  task: TaskRun | undefined;
  role: Role | undefined;
  /** It matches a `keep` pattern. */
  pinned: boolean;
  /** The last passing run printed it too. */
  familiar: boolean;
  /** Set by `weigh`. */
  weight: number;
}

/** Whether it is a logger's routine line. */
export function isQuiet({ level }: LogLine): boolean {
  return level === "INFO" || level === "DEBUG";
}

/** Whether it is one of many lines that say much the same. */
export function isRepetition(line: LogLine): boolean {
  return line.family.count >= MANY && !line.blank && !isOdd(line.family, line.differs);
}

/** Replaces the lines that `isCut` picks by markers, which take in the markers and blank lines beside them. */
export function cutLines(lines: readonly LogLine[], isCut: (line: LogLine, index: number) => boolean): LogLine[] {
  const cut = lines.map((line, index) => line.row.omitted !== undefined || isCut(line, index));
  const goes = (line: LogLine, index: number) => cut[index] || (line.blank && (cut[index - 1] || cut[index + 1]));
  return replaceRuns(lines, goes, (run) => {
    if (run.length === 1 && run[0].row.omitted) return run;
    const rows = run.map(({ row }) => row);
    if (isCheaperThanGap(rows)) return run;
    const nothing = { trouble: CALM, level: undefined, role: undefined, blank: false, pinned: false, members: 1 };
    const levelOf = (index: number) => run[index].members === 1 ? run[index].level : undefined;
    return gapRows(rows, levelOf).map((row) => ({ ...run[0], ...nothing, row }));
  });
}

/** Many test runners number their failures, and Python's set them between rules. */
const NUMBERED_FAILURE = /^ {0,6}\d{1,3}\) \S|^_{3,} \S|^E {3}/;
const NUMBERED_LEVEL = /level": ?\d/;
/** How many recent wordings and messages are known. One that loses its slot to another counts as new again. */
const WORDINGS = 1 << 12;
const MESSAGES = 1 << 14;

/** What holds for all lines that differ only in their digits, so that each wording is searched once. */
interface Wording {
  hash: number;
  trouble: number;
  numbered: boolean;
  level: LogLevel | undefined;
  /** The level is a number, which the wording does not tell. */
  levelVaries: boolean;
}

/** Finds each row's features, from the row and those before it, in bounded memory. */
export class LogLineReader {
  readonly #settings: Settings;
  readonly #words = new Words();
  readonly #families = new Families();
  readonly #steps = new CiSteps();
  readonly #tasks = new CiTasks();
  readonly #wordings = new Array<Wording | undefined>(WORDINGS).fill(undefined);
  readonly #messages = new Int32Array(MESSAGES);
  readonly #times = new Int32Array(MESSAGES);
  #index = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  read(row: Row): LogLine {
    const { text } = row;
    const { keep, familiar, source } = this.#settings;
    const index = this.#index++;
    this.#steps.read(row, index);
    const { step, role } = this.#steps;
    const task = role === "script" ? undefined : this.#tasks.read(row, step);
    const words = this.#words.read(text);
    const wording = this.#wordingOf(text, words.wording);
    const level = row.kind === "source" && !source ? undefined : wording.levelVaries ? logLevel(text) : wording.level;
    const trouble = role === "heading" || role === "script" ? CALM : grade(row, wording, level);
    words.classify(trouble, level?.charCodeAt(0) ?? 0, task?.number ?? 0);
    const family = this.#families.add(words, trouble > CALM);
    const message = level && trouble === CALM ? 0 : words.message(text);
    return {
      row,
      index,
      trouble,
      level,
      blank: words.count === 0 && text.trim() === "",
      family,
      nth: family.count,
      differs: this.#families.differs,
      message,
      times: message === 0 ? 1 : this.#count(message),
      members: 1,
      step,
      task,
      role,
      pinned: keep.length > 0 && matchesAny(keep, row),
      familiar: familiar !== undefined && familiar.size > 0 && familiar.has(lineSignature(text, wording.trouble)),
      weight: 0,
    };
  }

  #wordingOf(text: string, hash: number): Wording {
    const slot = hash & (WORDINGS - 1);
    const known = this.#wordings[slot];
    if (known?.hash === hash) return known;
    const level = logLevel(text);
    const levelVaries = level !== undefined && NUMBERED_LEVEL.test(text);
    const wording = { hash, trouble: troubleIn(text), numbered: NUMBERED_FAILURE.test(text), level, levelVaries };
    this.#wordings[slot] = wording;
    return wording;
  }

  #count(message: number): number {
    const slot = message & (MESSAGES - 1);
    this.#times[slot] = this.#messages[slot] === message ? this.#times[slot] + 1 : 1;
    this.#messages[slot] = message;
    return this.#times[slot];
  }
}

function grade(row: Row, { trouble, numbered }: Wording, level: LogLevel | undefined): number {
  const annotation = annotationOf(row);
  if (level === "ERROR" || annotation === "error") return ALARM;
  if (level === "WARN" || annotation === "warning") return WARNING;
  // Source code and routine messages speak of errors all the time.
  if (level || row.kind === "source") return trouble === ALARM ? ALARM : CALM;
  return trouble < MENTION && (numbered || row.red) ? MENTION : trouble;
}
