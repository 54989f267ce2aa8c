import { CONTROLS, withoutColour } from "./clean-line.ts";
import type { Row } from "./types.ts";

/** A block of lines as one cleaned row, unless any of them needs more cleaning than the loss of its colour. */
export function bundleOf(block: Row): Row | undefined {
  const plain = withoutColour(block.raw);
  const text = (plain.includes("\r") ? plain.replaceAll("\r\n", "\n") : plain).slice(0, -1);
  if (text.includes("\0") || CONTROLS.some((control) => text.includes(control))) return undefined;
  return { ...block, text, kind: plain.length < block.raw.length ? "edited" : "plain" };
}

/** How many rows a row becomes if it has to be cut. */
export function rowsIn({ bundled, first, last }: Row): number {
  return bundled ? last - first + 1 : 1;
}

/** A row for each line of every bundle. */
export function unbundle(rows: readonly Row[]): Row[] {
  return rows.flatMap((row) => {
    if (!row.bundled) return row;
    const raws = row.raw.split("\n");
    return row.text.split("\n").map((text, offset) => {
      const number = row.first + offset;
      return { ...row, text, raw: `${raws[offset]}\n`, first: number, last: number, bundled: false };
    });
  });
}
