// Cuts a result's text by the ranking that all output shares.
import { DEFAULT_SETTINGS } from "../../config/default-settings.ts";
import { joinPieces, madeRow, toPieces } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";
import { cuttableRows } from "../../rank/cuttable-rows.ts";
import { countWithin, fit } from "../../rank/fit.ts";
import { clipRow } from "../../rank/gaps.ts";
import type { Item } from "../../rank/types.ts";
import { plural } from "../../text/plural.ts";

/** What is left of a result, and a count of the rest. */
export interface Cut {
  kept: string;
  omitted: string;
}

export interface TextKind {
  /** The text in the archive, whose lines a gap names. */
  raw: string;
  /** It is a file or a diff, so a line is shown unaltered or not at all. */
  isSource?: boolean;
  failed?: boolean;
}

/** Lines that are too long for the room are clipped, and together get this share of it. */
const LONG_LINES_SHARE = 0.8;
const LEAST_LINE_CHARS = 400;
/** A document is cut in passages of about this share of the room, since single lines of it say little. */
const PASSAGE_SHARE = 1 / 80;

/** The most important lines that fit in `room` characters, with a count at every gap. */
export function cutText(text: string, room: number, { raw, isSource = false, failed = false }: TextKind): Cut {
  const lines = linesOf(text);
  const rawLines = linesOf(raw).length;
  const stream = failed ? "stderr" : "stdout";
  const longLines = lines.filter(({ length }) => length > room * LONG_LINES_SHARE).length;
  const lineRoom = Math.floor(Math.min(room, Math.max(LEAST_LINE_CHARS, room * LONG_LINES_SHARE / longLines)));
  const rows = lines.map((line, index): Row => {
    // Where JSON has been laid out anew, a line stands for no single one in the archive.
    const derived = lines.length !== rawLines;
    const range = derived ? { first: 1, last: rawLines } : { first: index + 1, last: index + 1 };
    const row: Row = { ...madeRow(line, { stream, ...range }), derived };
    if (line.length > room * LONG_LINES_SHARE) return clipRow(row, lineRoom - 1);
    return isSource ? { ...row, kind: "source", raw: `${line}\n` } : row;
  });
  const cuttable = cuttableRows(rows, { ...DEFAULT_SETTINGS, source: isSource }, { exit: Number(failed) });
  const budget = { chars: room, tokens: Infinity, count: () => 0 };
  const passages = inPassages(cuttable.items(), room * PASSAGE_SHARE);
  const pieces = fit({
    items: () => [...new Set(passages.values())],
    render: (kept) => toPieces(cuttable.rows(kept && ((item) => kept(passages.get(item)!)))),
  }, budget);
  const kept = joinPieces(pieces ?? []);
  return { kept, omitted: countMissing(lines, linesOf(kept)) };
}

/** For each item, the passage that it stands in, which weighs as much as its heaviest. */
function inPassages(items: readonly Item[], chars: number): Map<Item, Item> {
  let passage: Item = { weight: 0, size: 0 };
  return new Map(items.map((item) => {
    if (passage.size + item.size > chars) passage = { weight: 0, size: 0 };
    passage.size += item.size;
    passage.weight = Math.max(passage.weight, item.weight);
    return [item, passage];
  }));
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/** The lines that are not shown whole. */
function countMissing(all: readonly string[], shown: readonly string[]): string {
  const own = new Set(all);
  const missing = all.length - shown.filter((line) => own.has(line)).length;
  const clipped = shown.filter((line) => !own.has(line) && /…\[\d+ chars\]…/.test(line)).length;
  return [missing > clipped && plural(missing - clipped, "line"), clipped > 0 && `parts of ${plural(clipped, "line")}`]
    .filter(Boolean).join(", ");
}

/** Keeps the whole names that fit, of a line of names. */
export function cutNames(text: string, room: number): Cut {
  const names = text.match(/"(?:[^"\\]|\\.)*"|\S+/g) ?? [];
  const kept = names.slice(0, countWithin(names.map(({ length }) => ({ weight: 0, size: length + 1 })), room));
  return { kept: `${kept.join(" ")}\n`, omitted: plural(names.length - kept.length, "name") };
}
