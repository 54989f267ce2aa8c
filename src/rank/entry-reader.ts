import type { Settings } from "../config/settings.ts";
import { matchesAny } from "../lines/row.ts";
import type { Row } from "../lines/types.ts";
import { type LogLevel, logLevel } from "../text/log-level.ts";
import { ALARM, CALM, MENTION, troubleIn, WARNING } from "../text/matters.ts";
import type { Entry } from "./entry.ts";
import { lineSignature } from "./familiar-lines.ts";
import { Families } from "./families.ts";
import { Steps } from "./steps.ts";
import { Words } from "./words.ts";

/** Red at the start of a line. Bright red is left out, since `docker build` shows all of stderr in it. */
const RED = /^[^\x1b]{0,40}(?:\x1b\[[01]?m)*\x1b\[(?:0?[01];)?31(?:;1)?m/;
/** Many test runners number their failures, and Python's set them between rules. */
const NUMBERED_FAILURE = /^ {0,6}\d{1,3}\) \S|^_{3,} \S|^E {3}/;
const NUMBERED_LEVEL = /level": ?\d/;
const SLOTS = 1 << 12;

/** What holds for every line of one wording. */
interface Sense {
  wording: number;
  trouble: number;
  numbered: boolean;
  level: LogLevel | undefined;
  /** The level is a number, which the wording does not tell. */
  levelVaries: boolean;
}

/** Learns what can be known of each row from it and from the rows before it, in bounded memory. */
export class EntryReader {
  readonly #settings: Settings;
  readonly #words = new Words();
  readonly #families = new Families();
  readonly #steps = new Steps();
  /** Recent wordings and messages. One that loses its slot to another counts as new again. */
  readonly #senses = new Array<Sense | undefined>(SLOTS).fill(undefined);
  readonly #messages = new Int32Array(4 * SLOTS);
  readonly #times = new Int32Array(4 * SLOTS);
  #index = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  read(row: Row): Entry {
    const { text } = row;
    const { keep, familiar, source } = this.#settings;
    const index = this.#index++;
    this.#steps.read(row, index);
    const { step, lane, role } = this.#steps;
    const words = this.#words.read(text);
    const sense = this.#senseOf(text, words.wording);
    const level = row.kind === "source" && !source ? undefined : sense.levelVaries ? logLevel(text) : sense.level;
    const trouble = role === "heading" || role === "preamble" ? CALM : grade(row, sense, level);
    words.classify(trouble + 4 * (level?.charCodeAt(0) ?? 0) + 512 * (lane?.number ?? 0));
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
      lane,
      role,
      pinned: keep.length > 0 && matchesAny(keep, row),
      familiar: familiar !== undefined && familiar.size > 0 && familiar.has(lineSignature(text, sense.trouble)),
      guarded: false,
      weight: 0,
    };
  }

  #senseOf(text: string, wording: number): Sense {
    const known = this.#senses[wording & (SLOTS - 1)];
    if (known?.wording === wording) return known;
    const level = logLevel(text);
    return this.#senses[wording & (SLOTS - 1)] = {
      wording,
      trouble: troubleIn(text),
      numbered: NUMBERED_FAILURE.test(text),
      level,
      levelVaries: level !== undefined && NUMBERED_LEVEL.test(text),
    };
  }

  #count(message: number): number {
    const slot = message & (4 * SLOTS - 1);
    if (this.#messages[slot] !== message) this.#times[slot] = 0;
    this.#messages[slot] = message;
    return ++this.#times[slot];
  }
}

function grade({ kind, raw, prefix }: Row, { trouble, numbered }: Sense, level: LogLevel | undefined): number {
  if (level === "ERROR" || (prefix !== "" && prefix.endsWith("##[error]"))) return ALARM;
  if (level === "WARN" || (prefix !== "" && prefix.endsWith("##[warning]"))) return WARNING;
  // Source code and routine messages speak of errors all the time.
  if (level || kind === "source") return trouble === ALARM ? ALARM : CALM;
  return trouble < MENTION && (numbered || (kind === "edited" && RED.test(raw))) ? MENTION : trouble;
}
