import type { Piece, Row } from "./types.ts";

/** A longer piece would be held twice over while it is printed. */
const PIECE_CHARS = 1 << 20;

type LineRange = Pick<Row, "stream" | "first" | "last">;

/** A row that cartoon wrote, standing for the raw lines from `first`'s to `last`'s. */
export function madeRow(text: string, first: LineRange, last: LineRange = first): Row {
  const { stream } = first;
  const range = { first: first.first, last: last.last };
  return { stream, text, prefix: "", raw: "", ...range, kind: "edited", latin1: false, open: false, claimed: false };
}

/** A row as it is printed. */
export function shownText(row: Row): string {
  const asCaptured = row.kind === "plain" && !row.open && row.raw.length === row.prefix.length + row.text.length + 1;
  if (asCaptured || row.kind === "source") return row.raw;
  return row.open ? row.prefix + row.text : `${row.prefix}${row.text}\n`;
}

/** Whether one of the user's patterns matches a row, with or without its prefix. */
export function matchesAny(patterns: readonly Pick<RegExp, "test">[], { prefix, text }: Row): boolean {
  return patterns.some((pattern) => pattern.test(text) || (prefix !== "" && pattern.test(prefix + text)));
}

/** Joins rows into pieces of one stream and encoding. */
export function toPieces(rows: readonly Row[]): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    const { stream, latin1 } = rows[start];
    const texts: string[] = [];
    for (let chars = 0; end < rows.length && chars < PIECE_CHARS; end++) {
      const row = rows[end];
      if (row.stream !== stream || row.latin1 !== latin1) break;
      const text = shownText(row);
      texts.push(text);
      chars += text.length;
    }
    pieces.push({ stream, text: texts.join(""), latin1 });
  }
  return pieces;
}

/** The size of a piece once it is written. */
export function bytesIn({ text, latin1 }: Piece): number {
  return latin1 ? text.length : Buffer.byteLength(text);
}

export function joinPieces(pieces: readonly Piece[]): string {
  return pieces.map(({ text }) => text).join("");
}
