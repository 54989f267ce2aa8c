import { madeRow, toPieces } from "../pipeline/row.ts";
import type { Row } from "../pipeline/types.ts";
import { clip } from "../text/clip.ts";
import { plural } from "../text/plural.ts";
import type { Cuttable } from "./types.ts";
import { weighRows } from "./weigh-rows.ts";

const LINE_CHARS = 1000;

/** Unclaimed rows as something to cut by importance. Each gap names its lines in the raw log. */
export function cuttableRows(rows: readonly Row[]): Cuttable {
  let weights: number[] | undefined;
  const items = rows.map((row, index) => ({
    // Weighing costs a search of every line, which output that fits whole does not need.
    get weight() {
      return (weights ??= weighRows(rows))[index];
    },
    size: Math.min(row.text.length, LINE_CHARS) + 1,
  }));
  return {
    items,
    render(kept) {
      if (!kept) return toPieces(rows);
      const shown: Row[] = [];
      for (let index = 0; index < rows.length; index++) {
        const row = rows[index];
        if (kept(items[index])) {
          shown.push(row.text.length > LINE_CHARS ? madeRow(clip(row.text, LINE_CHARS), row) : row);
          continue;
        }
        const start = index;
        while (rows[index + 1]?.stream === row.stream && !kept(items[index + 1])) index++;
        const where = `${row.stream === "stderr" ? "--stderr " : ""}--lines ${row.first}-${rows[index].last}`;
        shown.push(madeRow(`… ${plural(index - start + 1, "line")} (${where})`, row, rows[index]));
      }
      return toPieces(shown);
    },
  };
}
