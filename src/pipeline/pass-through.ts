import { type Block, isSpan, type Part, SOURCE, type Span } from "../lines/block.ts";
import { toPieces } from "../lines/row.ts";
import type { Piece } from "../lines/types.ts";
import type { LineReducer } from "../rank/mod.ts";

/**
 * Prints output that is too long to hold, straight from its blocks. The safe level only merges repeats, so a line
 * goes through it as a row only where it may be one.
 */
export function passThrough(parts: readonly Part[], safeLevel: LineReducer): Piece[] {
  const pieces: Piece[] = [];
  const flushRows = () => {
    for (const piece of toPieces(safeLevel.take())) pieces.push(piece);
  };
  for (const part of parts) {
    if (!isSpan(part)) {
      safeLevel.add([part]);
      continue;
    }
    const { block, from, to } = part;
    const isSource = block.owners[from] === SOURCE;
    for (let start = from; start < to; start++) {
      const end = isSource ? to : nextRepeat(block, start, to);
      if (end > start) {
        flushRows();
        const text = isSource ? block.rawChars(start, end) : block.chars.slice(block.starts[start], block.starts[end]);
        pieces.push({ stream: block.stream, text, latin1: true });
      }
      if (end < to) safeLevel.add([block.row(end)]);
      start = end;
    }
  }
  flushRows();
  return pieces;
}

/** Lines exactly as they were captured. */
export function rawPiece({ block, from, to }: Span): Piece {
  return { stream: block.stream, text: block.rawChars(from, to), latin1: true };
}

/** The next line that equals a neighbour, or that has one in another block. */
function nextRepeat(block: Block, from: number, to: number): number {
  if (from === 0 || equalsNext(block, from - 1)) return from;
  let index = from;
  while (index < to && index < block.count - 1 && !equalsNext(block, index)) index++;
  return index;
}

function equalsNext({ chars, starts }: Block, index: number): boolean {
  const start = starts[index];
  const next = starts[index + 1];
  const length = next - start;
  if (starts[index + 2] - next !== length) return false;
  let at = length - 1;
  while (at >= 0 && chars.charCodeAt(start + at) === chars.charCodeAt(next + at)) at--;
  return at < 0;
}
