import { type Block, isSpan, type Part, rowsOf, type Span, UNCLAIMED } from "../lines/block.ts";
import { CiSteps, ERASED_MARKER, mayMarkStep, type Step } from "../lines/ci-services.ts";
import type { Row } from "../lines/types.ts";
import { gapRow, gapRows } from "./gaps.ts";
import type { Shortlist } from "./types.ts";

/** No step is skipped until the output is this long, and this many times what the budget could hold. */
const LONG = { chars: 1 << 19, budgets: 4 };
/** The steps after a first failure often print its logs, so all is weighed up to this failed step. */
const FULLY_WEIGHED_FAILURES = 2;
/** Of the nth failed step, only the last `failed / n` lines are weighed, but never fewer than `least`. */
const LAST_LINES = { failed: 1000, least: 60 };
/** No erased marker is shorter. */
const MARKER_CHARS = 20;

/**
 * Spares a very long CI log the weighing of lines that cannot be shown. Once steps have failed, the budget goes to them
 * and to the ends of further failed steps. The rest of each later step becomes a gap, and is never made into rows.
 */
export class LaterSteps implements Shortlist {
  readonly #steps = new CiSteps();
  #charsUntilLong: number;
  /** What has come of the current step, where it is a later one. The lines that mark steps are rows. */
  #held: Part[] = [];
  #heldLines = 0;
  #isHolding = false;

  /** `roomChars` is the most that the budget could hold. */
  constructor(roomChars: number) {
    this.#charsUntilLong = Math.max(LONG.chars, LONG.budgets * roomChars);
  }

  /** Hands on all but the step that is still open. */
  add(parts: readonly Part[]): Part[] {
    const out: Part[] = [];
    for (const part of parts) {
      if (!isSpan(part)) {
        this.#pass(part, out);
        continue;
      }
      const { block, to } = part;
      let { from } = part;
      for (let index = from; index < to; index++) {
        if (!isMarker(block, index)) continue;
        if (index > from) this.#pass({ block, from, to: index }, out);
        from = index + 1;
        this.#readMarker(block.row(index), out);
      }
      if (to > from) this.#pass({ block, from, to }, out);
    }
    return out;
  }

  /** Hands on the open step, whose end is that of the output. */
  flush(): Part[] {
    return this.#release(LAST_LINES.failed);
  }

  #readMarker(row: Row, out: Part[]): void {
    const { step, failures } = this.#steps;
    this.#steps.read(row, row.first);
    if (this.#steps.step !== step) {
      const lines = lastLinesOf(step);
      const parts = this.#release(lines);
      // Of a step that passed, not even the markers are needed.
      for (const part of lines > 0 ? parts : gapRows(rowsOf(parts))) out.push(part);
      this.#isHolding = failures >= FULLY_WEIGHED_FAILURES && this.#charsUntilLong < 0;
    }
    this.#pass(row, out);
  }

  #pass(part: Part, out: Part[]): void {
    if (isSpan(part)) this.#charsUntilLong -= part.block.starts[part.to] - part.block.starts[part.from];
    (this.#isHolding ? this.#held : out).push(part);
    if (!this.#isHolding) return;
    this.#heldLines += countOf(part);
    if (this.#heldLines < 2 * LAST_LINES.failed) return;
    // A step may be too long to hold, and only its end will be wanted.
    this.#held = this.#release(LAST_LINES.failed);
    const firstSpan = this.#held.findIndex(isSpan);
    for (const row of this.#held.splice(0, firstSpan < 0 ? Infinity : firstSpan)) out.push(row);
    this.#heldLines = LAST_LINES.failed;
  }

  /** The held parts, with gaps for the spans before so many last lines. */
  #release(lines: number): Part[] {
    this.#heldLines = 0;
    return this.#held.splice(0).reverse().flatMap((part): Part[] => {
      const wanted = Math.max(0, lines);
      lines -= countOf(part);
      if (!isSpan(part)) return [part];
      const border = Math.max(part.from, part.to - wanted);
      return [...border < part.to ? [{ ...part, from: border }] : [], ...gapFor({ ...part, to: border })];
    }).reverse();
  }
}

function isMarker(block: Block, index: number): boolean {
  const { raw, starts } = block;
  if (mayMarkStep(block.chars, starts[index], block.textStarts[index])) return true;
  const erased = raw.starts[index + 1] - raw.starts[index] - (starts[index + 1] - starts[index]);
  return erased > MARKER_CHARS && block.redraws && block.rawChars(index, index + 1).search(ERASED_MARKER) >= 0;
}

function countOf(part: Part): number {
  return isSpan(part) ? part.to - part.from : 1;
}

function lastLinesOf({ failure, judgedLater }: Step): number {
  if (failure === 0) return judgedLater ? LAST_LINES.failed : 0;
  return Math.max(LAST_LINES.least, Math.round(LAST_LINES.failed / failure));
}

/** A report stands for the lines that are claimed, so they need no gap. */
function gapFor({ block, from, to }: Span): Row[] {
  if (from === to || block.owners[from] > UNCLAIMED) return [];
  const [first, last] = [block.number(from), block.number(to - 1)];
  return [gapRow({ stream: block.stream, first, last })];
}
