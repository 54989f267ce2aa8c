import type { Row } from "../lines/types.ts";
import type { LineReducer } from "./types.ts";

/** A repeat is merged only where that saves more characters than this, so that two closing braces stay two. */
const WORTH_MERGING = 24;

/**
 * Any tool may print source, from which an agent then builds an edit. So blank lines and lines that look like code stay,
 * unless there are more of them in a row than a source file has.
 */
const MOST_BLANK_LINES = 4;
const MOST_LINES_OF_CODE = 16;
const CODE_PROBE_CHARS = 200;
const CODE = /^(?:\t| {2})|[;,{}\\]$|\w\(.*\)$|\S [-+*|&:]?= \S/;

/** What a row counts for beyond its text, so that very short lines cannot fill the memory. */
const ROW_CHARS = 32;

/** Merges exact repeats into one row with their count, and blank runs into one blank row. */
export class SafeLevel implements LineReducer {
  heldChars = 0;
  #rows: Row[] = [];
  /** The run of equal rows at the end: where it starts in `#rows`, its length, and its last row. */
  #runStart = 0;
  #runLength = 0;
  #latest: Row | undefined;

  add(rows: readonly Row[]): void {
    for (const row of rows) {
      if (this.#latest && repeats(this.#latest, row)) this.#runLength++;
      else this.#startRun();
      this.#latest = row;
      if (this.#runLength > 1 && this.#merges()) continue;
      this.#rows.push(row);
      this.heldChars += row.raw.length + ROW_CHARS;
    }
  }

  take(): Row[] {
    this.#startRun();
    const rows = this.#rows;
    this.#rows = [];
    this.#latest = undefined;
    this.heldChars = 0;
    return rows;
  }

  /** The rows before the run at the end, which may still grow. */
  takeSettled(): Row[] {
    const rows = this.#rows.splice(0, this.#runStart);
    this.#runStart = this.heldChars = 0;
    return rows;
  }

  #merges(): boolean {
    const { text } = this.#latest!;
    if (text.trim() === "") return this.#runLength > MOST_BLANK_LINES;
    const saved = (this.#runLength - 1) * (text.length + 1);
    return saved > WORTH_MERGING && (this.#runLength > MOST_LINES_OF_CODE || !CODE.test(text.slice(-CODE_PROBE_CHARS)));
  }

  #startRun(): void {
    if (this.#runLength > 1 && this.#latest && this.#merges()) {
      const first = this.#rows[this.#runStart];
      const text = first.text.trim() === "" ? "" : `${first.text} (×${this.#runLength})`;
      this.#rows.length = this.#runStart;
      this.#rows.push({ ...first, text, last: this.#latest.last, kind: "edited" });
    }
    this.#runStart = this.#rows.length;
    this.#runLength = 1;
  }
}

function repeats(earlier: Row, row: Row): boolean {
  return row.text === earlier.text && row.prefix === earlier.prefix && row.stream === earlier.stream &&
    row.kind !== "source" && earlier.kind !== "source" && !row.open && !earlier.open && row.claimed === earlier.claimed;
}
