import { matchesAny } from "../pipeline/row.ts";
import type { Row, Settings } from "../pipeline/types.ts";
import { logLevel } from "../text/log-level.ts";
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
const MESSAGE_SLOTS = 1 << 14;

/** Learns what can be known of each row from it and from the rows before it, in bounded memory. */
export class EntryReader {
  readonly #settings: Settings;
  readonly #words = new Words();
  readonly #families = new Families();
  readonly #steps = new Steps();
  /** Recent messages and their counts. One that loses its slot to another counts as new again. */
  readonly #messages = new Int32Array(MESSAGE_SLOTS);
  readonly #times = new Uint32Array(MESSAGE_SLOTS);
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
    const level = row.kind === "source" && !source ? undefined : logLevel(text);
    const said = troubleIn(text);
    const trouble = role === "heading" || role === "preamble" ? CALM : this.#grade(row, said, level);
    const words = this.#words.read(text, trouble + 4 * (level?.charCodeAt(0) ?? 0) + 512 * (lane?.number ?? 0));
    const family = this.#families.add(words, trouble > CALM);
    return {
      row,
      index,
      trouble,
      level,
      blank: words.count === 0 && text.trim() === "",
      family,
      nth: family.count,
      differs: this.#families.differs,
      message: words.message,
      times: this.#count(words.message),
      members: 1,
      step,
      lane,
      role,
      pinned: keep.length > 0 && matchesAny(keep, row),
      familiar: familiar !== undefined && familiar.has(lineSignature(text, said)),
      weight: 0,
    };
  }

  #grade({ kind, raw, prefix, text }: Row, said: number, level: Entry["level"]): number {
    if (level === "ERROR" || prefix.endsWith("##[error]")) return ALARM;
    if (level === "WARN" || prefix.endsWith("##[warning]")) return WARNING;
    // Source code and routine messages speak of errors all the time.
    if (level || kind === "source") return said === ALARM ? ALARM : CALM;
    if (NUMBERED_FAILURE.test(text)) return Math.max(said, MENTION);
    return said < MENTION && kind === "edited" && RED.test(raw) ? MENTION : said;
  }

  #count(message: number): number {
    const slot = message & (MESSAGE_SLOTS - 1);
    if (this.#messages[slot] !== message) this.#times[slot] = 0;
    this.#messages[slot] = message;
    return ++this.#times[slot];
  }
}
