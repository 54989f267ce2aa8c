import { joinPieces } from "../pipeline/row.ts";
import type { Piece } from "../pipeline/types.ts";
import type { Budget, Cuttable, Item } from "./types.ts";

/** No token of real output is longer, which bounds the items that are worth trying. */
const CHARS_PER_TOKEN = 16;

export function isWithin(text: string, { chars, tokens, count }: Budget): boolean {
  return text.length <= chars && (tokens === Infinity || count(text) <= tokens);
}

/** Renders as many of the most important items as fit. Undefined where not even the frame around them does. */
export function fit(output: Cuttable, budget: Budget): Piece[] | undefined {
  const room = Math.min(budget.chars, budget.tokens * CHARS_PER_TOKEN);
  if (output.items.reduce((size, item) => size + item.size, 0) <= room) {
    const whole = output.render();
    if (isWithin(joinPieces(whole), budget)) return whole;
  }

  const ranks = new Map<Item, number>();
  let size = 0;
  for (const item of output.items.toSorted((a, b) => b.weight - a.weight)) {
    if (item.size > room) continue;
    if ((size += item.size) > room) break;
    ranks.set(item, ranks.size);
  }

  let best: Piece[] | undefined;
  for (let low = 0, high = ranks.size, count = high; low <= high; count = (low + high + 1) >> 1) {
    const pieces = output.render((item) => (ranks.get(item) ?? Infinity) < count);
    if (isWithin(joinPieces(pieces), budget)) [best, low] = [pieces, count + 1];
    else high = count - 1;
  }
  return best;
}
