import type { Row } from "../pipeline/types.ts";
import { matters } from "../text/matters.ts";

/** The importance of each unclaimed row: errors, then the end of the output and what surrounds an error. */
export function weighRows(rows: readonly Row[]): number[] {
  const weights = rows.map((_, index) => Math.max(10, 70 - 2 * (rows.length - 1 - index), 30 - 4 * index));
  rows.forEach((row, index) => {
    if (!matters(row.text)) return;
    for (let near = Math.max(0, index - 2); near <= index + 4 && near < rows.length; near++) {
      weights[near] = Math.max(weights[near], near === index ? 88 : 60 - Math.abs(near - index));
    }
  });
  return weights;
}
