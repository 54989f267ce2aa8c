import { rowsIn } from "../lines/bundle.ts";
import type { Row } from "../lines/types.ts";
import type { LineReducer } from "./types.ts";

/** A repeat is merged only where that saves more characters than this, so that two closing braces stay two. */
const WORTH_MERGING = 24;

/** What a row counts for beyond its text, so that very short lines cannot fill the memory. */
const ROW_CHARS = 32;

/** Merges exact repeats into one row with their count, and blank runs into one blank row. */
export class SafeTier implements LineReducer {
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
      this.heldChars += row.raw.length + ROW_CHARS * rowsIn(row);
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
    return text.trim() === "" || (this.#runLength - 1) * (text.length + 1) > WORTH_MERGING;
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
