import type { Findings, Piece } from "./types.ts";

/** Ends the output with the remarks and the pointer, and starts each of our own lines on a fresh line. */
export function footer(pieces: readonly Piece[], { remarks, pointer, midLine }: Findings): Piece[] {
  const lines = Object.entries({ ...remarks, ...pointer && { raw_log: pointer } });
  const all: Piece[] = [...pieces, {
    stream: "stdout",
    text: lines.map(([key, text]) => `${key}: ${text}\n`).join(""),
  }];
  const firstOwn = all.findLastIndex((piece) => piece.stream === "stdout" && /[^\n]$/.test(piece.text.slice(-1)));
  const followed = all.slice(firstOwn + 1).some(({ stream, text }) => stream === "stdout" && text !== "");
  const untouched = firstOwn < 0 && !midLine;
  if (!untouched && followed) all.splice(firstOwn + 1, 0, { stream: "stdout", text: "\n" });
  return all.filter(({ text }) => text !== "");
}
