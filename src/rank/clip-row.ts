import type { Row } from "../lines/types.ts";
import { clip } from "../text/clip.ts";
import { troubleIn } from "../text/matters.ts";

const EARLIER_CUT = /…\[(\d+) chars\]…/g;

/** A row of at most `max` characters: both its ends, and the trouble that it tells of, wherever that stands. */
export function clipRow(row: Row, max: number): Row {
  const { text } = row;
  if (text.length <= max) return row;
  let at = 0;
  troubleIn(text, (index) => at = index);
  const inMiddle = at > max / 4 && at < text.length - max / 4;
  const short = inMiddle
    ? clipAgain(text.slice(0, at), max * 0.4) + clipAgain(text.slice(at), max * 0.6)
    : clipAgain(text, max);
  // The marker is not Latin-1, so such a line goes out as UTF-8.
  return { ...row, text: short, kind: "edited", latin1: false };
}

/** A line that had to be held may have lost its middle already, which counts towards what is gone. */
function clipAgain(text: string, max: number): string {
  let { length } = text;
  for (const cut of text.slice(max / 2, -max / 2).matchAll(EARLIER_CUT)) length += Number(cut[1]) - cut[0].length;
  return clip(text, max, length);
}
