import type { Piece } from "../lines/types.ts";
import type { Findings } from "./types.ts";

/** The command's text, then on a fresh line cartoon's own: the reports, the remarks and the pointer. */
export function withFooter(text: readonly Piece[], reports: string, { remarks, pointer, midLine }: Findings): Piece[] {
  const lines = Object.entries({ ...remarks, ...pointer && { raw_log: pointer } });
  const own = reports + lines.map(([key, value]) => `${key}: ${value}\n`).join("");
  const shown = text.filter((piece) => piece.text !== "");
  const last = shown.findLast(({ stream }) => stream === "stdout");
  const open = last ? !last.text.endsWith("\n") : midLine;
  return own === "" ? shown : [...shown, { stream: "stdout", text: open ? `\n${own}` : own }];
}
