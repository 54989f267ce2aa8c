import type { Row } from "../pipeline/types.ts";
import { clip } from "../text/clip.ts";
import { troubleIn } from "../text/matters.ts";

/** A row of at most `max` characters: both its ends, and the trouble that it tells of, wherever that stands. */
export function clipRow(row: Row, max: number): Row {
  const { text } = row;
  if (text.length <= max) return row;
  let at = 0;
  troubleIn(text, (index) => at = index);
  const inMiddle = at > max / 4 && at < text.length - max / 4;
  const short = inMiddle ? clip(text.slice(0, at), max * 0.4) + clip(text.slice(at), max * 0.6) : clip(text, max);
  // The marker is not Latin-1, so such a line goes out as UTF-8.
  return { ...row, text: short, kind: "edited", latin1: false };
}
