import type { Settings } from "../config/settings.ts";
import { joinPieces } from "../lines/row.ts";
import type { Piece } from "../lines/types.ts";
import { countO200k } from "../tokens/count-o200k.ts";
import { countTokens } from "../tokens/count-tokens.ts";
import type { Budget, Cuttable, Item } from "./types.ts";

/** Real output never has more characters per token than this, which bounds the items that are worth trying. */
export const CHARS_PER_TOKEN = 16;
export const USUAL_CHARS_PER_TOKEN = 4;
const LONGEST_TOKEN = 128;

/** How often an item that does not fit is passed over for smaller ones, and the room that is worth it. */
const ROUNDS = 6;
const WORTH_FILLING = 60;

/** The characters that would still fit, roughly. It is below 0 exactly where the pieces are over the budget. */
function roomBeside(pieces: readonly Piece[], { chars, tokens, count }: Budget): number {
  const length = pieces.reduce((length, { text }) => length + text.length, 0);
  if (length > tokens * LONGEST_TOKEN) return -1;
  const room = chars - length;
  if (room < 0 || tokens === Infinity) return room;
  // The reader gets bytes that are not UTF-8 as replacement characters, and the two streams together or apart.
  const read = pieces.map((piece) =>
    piece.latin1 ? { ...piece, text: Buffer.from(piece.text, "latin1").toString() } : piece
  );
  const [out, err] = ["stdout", "stderr"].map((name) => joinPieces(read.filter(({ stream }) => stream === name)));
  const used = Math.max(count(out) + count(err), out && err ? count(joinPieces(read)) : 0);
  return Math.min(room, USUAL_CHARS_PER_TOKEN * (tokens - used));
}

export function isWithin(pieces: readonly Piece[], budget: Budget): boolean {
  return roomBeside(pieces, budget) >= 0;
}

/** Renders as many of the most important items as fit. Undefined where not even the frame around them does. */
export function fit(output: Cuttable, budget: Budget): Piece[] | undefined {
  let room = Math.min(budget.chars, budget.tokens * CHARS_PER_TOKEN);
  if (room === Infinity) return output.render();
  const items = output.items();
  if (items.reduce((size, item) => size + item.size, 0) <= room) {
    const whole = output.render();
    if (isWithin(whole, budget)) return whole;
  }

  let waiting = heaviestFirst(items);
  const kept = new Set<Item>();
  let best: Piece[] | undefined;
  for (let round = 0; round < ROUNDS && (round === 0 || room >= WORTH_FILLING); round++) {
    waiting = waiting.filter(({ size }) => size <= room);
    const ranks = new Map(waiting.slice(0, countWithin(waiting, room)).map((item, rank) => [item, rank]));
    const fits = (count: number): boolean => {
      const pieces = output.render((item) => kept.has(item) || (ranks.get(item) ?? Infinity) < count);
      const left = roomBeside(pieces, budget);
      if (left >= 0) [best, room] = [pieces, left];
      return left >= 0;
    };
    const taken = mostThatFit(ranks.size, fits);
    if (!best && !fits(0)) return undefined;
    for (const item of waiting.slice(0, taken)) kept.add(item);
    waiting = waiting.slice(taken + 1);
  }
  return best;
}

/** The heaviest items whose sizes add up to no more than `room`. Among equals the earlier stay. */
export function heaviestWithin<T extends Item>(items: readonly T[], room: number): Set<T> {
  const sorted = heaviestFirst(items);
  return new Set(sorted.slice(0, countWithin(sorted, room)));
}

/** The highest count up to `limit` that fits, or 0. */
export function mostThatFit(limit: number, fits: (count: number) => boolean): number {
  let low = 0;
  for (let high = limit; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

function heaviestFirst<T extends Item>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => b.weight - a.weight);
}

/** How many of the first items fit in `room`. */
export function countWithin(items: readonly Item[], room: number): number {
  let count = 0;
  for (const { size } of items) {
    room -= size;
    if (room < 0) break;
    count++;
  }
  return count;
}

/** The notices that fit under the ceiling, and what they leave of it for the output. */
export function ceilingBeside(all: readonly string[], settings: Settings): { notices: string[]; ceiling: Budget } {
  const { maxChars = Infinity, maxTokens = Infinity, tokenizer } = settings;
  // An estimate could break the ceiling, so even a long text is counted exactly.
  const count = tokenizer === "o200k" ? countO200k : (text: string) => countTokens(text, tokenizer);
  const ceiling: Budget = { chars: maxChars, tokens: maxTokens, count };
  const notices = all.filter((notice) => {
    const line = `cartoon: ${notice}\n`;
    const tokens = maxTokens === Infinity ? 0 : count(line);
    if (line.length > ceiling.chars || tokens > ceiling.tokens) return false;
    ceiling.chars -= line.length;
    ceiling.tokens -= tokens;
    return true;
  });
  return { notices, ceiling };
}
