import type { Piece } from "../lines/types.ts";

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
