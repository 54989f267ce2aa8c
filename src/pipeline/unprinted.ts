import type { Row } from "../lines/types.ts";
import { EXACT_LIMIT } from "../tokens/count-tokens.ts";

const TAIL_LINES = 5;

/** The original of what has not been printed yet, for the guard. Past the size that is counted exactly, only its size. */
export class Unprinted {
  chars = 0;
  /** Undefined once there was too much. */
  rows: Row[] | undefined = [];
  /** The last lines that were not blank. */
  tail: Row[] = [];

  add(rows: readonly Row[]): void {
    for (const row of rows) {
      this.chars += row.raw.length;
      this.rows?.push(row);
    }
    if (this.chars > EXACT_LIMIT) this.rows = undefined;
    const last = rows.slice(-4 * TAIL_LINES).filter(({ text }) => /\S/.test(text));
    this.tail = this.tail.concat(last).slice(-TAIL_LINES);
  }

  /** Forgets the rows that have been released: all that are neither claimed nor still held. */
  release(held: readonly Row[], anyClaimed: boolean): void {
    if (!this.rows && anyClaimed) return;
    const stillHeld = new Set(held);
    this.rows = this.rows?.filter((row) => row.claimed || stillHeld.has(row)) ?? [...held];
    this.chars = this.rows.reduce((chars, row) => chars + row.raw.length, 0);
  }
}
