import type { Ending, Row } from "../lines/types.ts";

/** Reduces the rows that nobody claimed, as they stream past. */
export interface Ladder {
  add(rows: readonly Row[]): void;
  /** What is left of the rows added since the last call. Before the end, it is asked only at the safe level. */
  take(ending?: Ending): Row[];
  /** The characters that it is holding. */
  readonly heldChars: number;
  /** It is to be given the rows that adapters have claimed as well. */
  readonly readsClaimed?: boolean;
  /** After the end: its rule does not apply, so the output is to stay as it was. */
  readonly declined?: boolean;
  /** After the end: how many lines `drop` patterns took out. */
  readonly dropped?: number;
}
