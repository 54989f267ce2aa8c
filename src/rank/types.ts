import type { Part } from "../lines/block.ts";
import type { Ending, Piece, Row } from "../lines/types.ts";

/** Something that a cut may leave out. */
export interface Item {
  /** Its importance, from 0 to 100, on one scale for text and reports. */
  weight: number;
  /** Its characters, roughly. */
  size: number;
}

/** Output that can be shown with any choice of its items. */
export interface Cuttable {
  /** Asked for only where there is a ceiling. */
  items(): readonly Item[];
  /** Shows the kept items, with a count at every gap. Without a choice it shows everything, whole. */
  render(kept?: (item: Item) => boolean): Piece[];
}

/** Ceilings on the rendered text. */
export interface Budget {
  chars: number;
  tokens: number;
  count(text: string): number;
}

/** Replaces lines that cannot be shown by gaps, before they are made into rows. It may hold some until `flush`. */
export interface Shortlist {
  add(parts: readonly Part[]): Part[];
  flush(): Part[];
}

/** Reduces the rows that nobody claimed, as they stream past. */
export interface LineReducer {
  add(rows: readonly Row[]): void;
  /** What is left of the rows added since the last call. Before the end, it is asked only at the safe level. */
  take(ending?: Ending): Row[];
  /** The characters that it is holding. */
  readonly heldChars: number;
  readonly shortlist?: Shortlist;
  /** It is to be given the rows that adapters have claimed as well. */
  readonly readsClaimed?: boolean;
  /** After the end: its rule does not apply, so the output is to stay as it was. */
  readonly declined?: boolean;
  /** After the end: how many lines `drop` patterns took out. */
  readonly dropped?: number;
}
