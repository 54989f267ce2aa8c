import { isUtf8 } from "node:buffer";
import { ERASED_MARKER } from "./ci-services.ts";
import type { Origin, Row, Stream } from "./types.ts";

/** What `Block.owners` holds for a line that no adapter has, and for a line of a diff. A run's number is above both. */
export const UNCLAIMED = 0;
export const SOURCE = -1;

const NOT_ASCII = /[\x80-\xff]/;

/** Red at the start of a line. Bright red is left out, since `docker build` shows all of stderr in it. */
const RED = /^[^\x1b]{0,40}(?:\x1b\[[01]?m)*\x1b\[(?:0?[01];)?31(?:;1)?m/;

/** Some lines, a character for each byte, and where each starts. The last entry is where the last line ends. */
export interface Lines {
  chars: string;
  starts: number[];
}

export interface BlockParts {
  stream: Stream;
  /** The lines as captured, and without escape codes, redraws and carriage returns. Each has as many. */
  raw: Lines;
  clean: Lines;
  /** Where each clean line's text starts, after its CI prefix. */
  textStarts: number[];
  origins: (Origin | undefined)[] | undefined;
  /** The first line's number in the raw log, or each line's where some were made from one. */
  numbers: number | number[];
  encoding: "ascii" | "utf8" | "unknown";
  /** The first line is the rest of one that began in an earlier block. */
  continues: boolean;
}

/**
 * The lines of one read. Most lines of a long log are never offered to an adapter and are printed as they are, so a
 * line is only an index here. It becomes a string or a row when somebody asks.
 */
export class Block {
  readonly stream: Stream;
  readonly raw: Lines;
  readonly chars: string;
  readonly starts: number[];
  readonly textStarts: number[];
  readonly origins: (Origin | undefined)[] | undefined;
  readonly continues: boolean;
  readonly count: number;
  /** The last line has no line ending: it is the end of the output, a prompt, or part of a very long line. */
  readonly open: boolean;
  /** Who has each line. */
  readonly owners: Int32Array;
  /** The shorter texts that adapters have given for unclaimed lines, each with the number of its run. */
  replacements: Map<number, { text: string; owner: number }> | undefined;
  readonly encoding: BlockParts["encoding"];
  readonly #numbers: number | number[];
  readonly #ascii: boolean;

  constructor(parts: BlockParts) {
    this.stream = parts.stream;
    this.raw = parts.raw;
    this.chars = parts.clean.chars;
    this.starts = parts.clean.starts;
    this.textStarts = parts.textStarts;
    this.origins = parts.origins;
    this.continues = parts.continues;
    this.count = parts.textStarts.length;
    this.open = !this.raw.chars.endsWith("\n");
    this.owners = new Int32Array(this.count);
    this.#numbers = parts.numbers;
    this.encoding = parts.encoding;
    this.#ascii = parts.encoding === "ascii";
  }

  /** Whether any line moved the cursor, as a progress bar does. */
  get redraws(): boolean {
    return typeof this.#numbers !== "number";
  }

  isOpen(index: number): boolean {
    return this.open && index === this.count - 1;
  }

  /** Where a line ends in `chars`, before its line break. */
  end(index: number): number {
    return this.starts[index + 1] - (this.isOpen(index) ? 0 : 1);
  }

  /** A line's number in its stream's raw log, from 1. */
  number(index: number): number {
    return typeof this.#numbers === "number" ? this.#numbers + index : this.#numbers[index];
  }

  /** A line without its prefix and its line break. */
  text(index: number): string {
    const chars = this.chars.slice(this.textStarts[index], this.end(index));
    return this.#ascii ? chars : decode(chars) ?? chars;
  }

  /** Some lines as they were captured, a character for each byte. */
  rawChars(from: number, to: number): string {
    return this.raw.chars.slice(this.raw.starts[from], this.raw.starts[to]);
  }

  /** With `asSource`, it is to be printed as it was captured. */
  row(index: number, asSource = false): Row {
    const start = this.starts[index];
    const textStart = this.textStarts[index];
    const rawChars = this.rawChars(index, index + 1);
    const prefix = this.chars.slice(start, textStart);
    const text = this.chars.slice(textStart, this.end(index));
    const isAscii = this.#ascii || !NOT_ASCII.test(rawChars || text);
    const latin1 = !isAscii && this.encoding === "unknown" && decode(rawChars || text) === undefined;
    const asIs = isAscii || latin1;
    const edited = this.raw.chars !== this.chars && this.#isEdited(index, rawChars);
    const number = this.number(index);
    return {
      stream: this.stream,
      text: asIs ? text : decode(text) ?? text,
      prefix: asIs ? prefix : decode(prefix) ?? prefix,
      raw: asIs ? rawChars : decode(rawChars) ?? rawChars,
      first: number,
      last: number,
      kind: asSource || this.owners[index] === SOURCE ? "source" : edited ? "edited" : "plain",
      latin1,
      open: this.isOpen(index),
      claimed: this.owners[index] > UNCLAIMED,
      origin: this.origins?.[index],
      red: edited && RED.test(rawChars),
      marker: edited && rawChars.includes("\r") ? rawChars.match(ERASED_MARKER)?.join(" ") : undefined,
    };
  }

  /** Whether a line has lost more than the carriage return of its line ending. */
  #isEdited(index: number, rawChars: string): boolean {
    const lost = rawChars.length - (this.starts[index + 1] - this.starts[index]);
    return lost !== 0 && !(lost === 1 && rawChars.endsWith("\r\n"));
  }
}

/** Neighbouring lines of a block, from `from` up to `to`. */
export interface Span {
  block: Block;
  from: number;
  to: number;
}

/** What is left of the output on its way to be printed: lines as they came, or a row in the place of some. */
export type Part = Span | Row;

export function isSpan(part: Part): part is Span {
  return "block" in part;
}

/** With `asSource`, the spans' lines are to be printed as they were captured. */
export function rowsOf(parts: readonly Part[], asSource = false): Row[] {
  const rows: Row[] = [];
  for (const part of parts) {
    if (!isSpan(part)) rows.push(part);
    else for (let index = part.from; index < part.to; index++) rows.push(part.block.row(index, asSource));
  }
  return rows;
}

/** The text of characters that stand for bytes; undefined where those are not UTF-8. */
export function decode(chars: string): string | undefined {
  if (!NOT_ASCII.test(chars)) return chars;
  const bytes = Buffer.from(chars, "latin1");
  return isUtf8(bytes) ? bytes.toString() : undefined;
}
