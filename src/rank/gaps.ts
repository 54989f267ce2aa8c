// How a cut is marked: between lines, and inside one.
import { madeRow } from "../lines/row.ts";
import type { Row } from "../lines/types.ts";
import { clip } from "../text/clip.ts";
import { troubleIn } from "../text/matters.ts";
import { plural } from "../text/plural.ts";

/** What the rows of a JSON document in another notation are counted as. */
const DERIVED = "row";
/** About the length of a marker, and what a line costs beside its text. */
const MARKER_CHARS = 36;
const LINE_COST = 4;
/** How a clipped line's room is divided around the trouble in its middle. */
const SHARE = { before: 0.4, after: 0.6 };
const EARLIER_CUT = /…\[(\d+) chars\]…/g;

type Gap = Pick<Row, "stream" | "first" | "last" | "omitted">;

/** Lines that are no longer than their marker would be. */
export function isCheaperThanGap(rows: readonly Row[]): boolean {
  let chars = 0;
  for (const { omitted, prefix, text } of rows) {
    chars += prefix.length + text.length + LINE_COST;
    if (omitted || chars > MARKER_CHARS) return false;
  }
  return true;
}

/** The markers for rows that are left out together, one for each stream. `levelOf` sorts their lines for the count. */
export function gapRows(rows: readonly Row[], levelOf?: (index: number) => string | undefined): Row[] {
  const gaps: Gap[] = [];
  const derived = rows.every((row) => row.derived);
  rows.forEach(({ stream, first, last, omitted }, index) => {
    const gap = gaps[Number(stream !== rows[0].stream)] ??= { stream, first, last, omitted: {} };
    gap.first = Math.min(gap.first, first);
    gap.last = Math.max(gap.last, last);
    const counts = gap.omitted!;
    for (const level in omitted) if (level !== DERIVED) counts[level] = (counts[level] ?? 0) + omitted[level];
    const level = !omitted && (derived ? DERIVED : levelOf?.(index));
    if (level) counts[level] = (counts[level] ?? 0) + (derived ? 1 : last - first + 1);
  });
  return gaps.map(gapRow);
}

/** The marker for a range of raw lines. */
export function gapRow({ stream, first, last, omitted = {} }: Gap): Row {
  const lines = last - first + 1;
  const levels = Object.entries(omitted);
  let what = [plural(lines, "line"), ...levels.map(([level, count]) => `${count} ${level}`)].join(", ");
  if (omitted[DERIVED]) what = plural(omitted[DERIVED], DERIVED);
  else if (levels[0]?.[1] === lines) what = plural(lines, `${levels[0][0]} line`);
  const text = `… ${what} (${stream === "stderr" ? "--stderr " : ""}--lines ${first}-${last})`;
  return Object.assign(madeRow(text, { stream, first, last }), { omitted, weight: 0 });
}

/** Ends each unfinished line that its own rest does not follow, so that a marker starts a line. */
export function closeLines(rows: readonly Row[]): Row[] {
  return rows.map((row, index) => {
    const next = rows[index + 1];
    if (!row.open || !next || (!next.omitted && next.first === row.last)) return row;
    return { ...row, open: false, raw: `${row.raw}\n` };
  });
}

/** A row of at most `max` characters: both its ends, and the trouble that it tells of, wherever that stands. */
export function clipRow(row: Row, max: number): Row {
  const { text } = row;
  if (text.length <= max) return row;
  let at = 0;
  troubleIn(text, (index) => at = index);
  const inMiddle = at > max / 4 && at < text.length - max / 4;
  const short = inMiddle
    ? clipAgain(text.slice(0, at), max * SHARE.before) + clipAgain(text.slice(at), max * SHARE.after)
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
