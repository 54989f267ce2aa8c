import { type Block, type Part, SOURCE, type Span, UNCLAIMED } from "../lines/block.ts";
import type { Row } from "../lines/types.ts";
import type { Run } from "../route/readers.ts";

/** How far back an adapter can still claim a line when the output is too long to hold. */
const LOOKBEHIND_LINES = 5000;
const LOOKBEHIND_CHARS = 1 << 20;

const TAIL_LINES = 5;
const TAIL_REACH = 4 * TAIL_LINES;

/** The lines that have been read and not handed on. Adapters may still claim them, or have to give them back. */
export class HeldLines {
  readonly blocks: Block[] = [];
  /** Their raw characters, and their number. */
  chars = 0;
  lines = 0;
  /** How much of them no adapter had taken when they came. */
  unclaimedChars = 0;
  unclaimedLines = 0;
  /** A claimed line has been passed over, so that the original can no longer be put together from here. */
  passedClaims = false;
  /** The lines of the first block that have been handed on. */
  #taken = 0;
  #counts = new Map<Block, { chars: number; lines: number }>();
  #latest: Block[] = [];

  add(block: Block): void {
    this.blocks.push(block);
    this.chars += block.raw.chars.length;
    this.lines += block.count;
    this.#latest = [...this.#latest.slice(-TAIL_REACH), block];
    while (this.#latest[1]?.count >= TAIL_REACH) this.#latest.shift();
  }

  /** Counts a block's unclaimed lines, once the adapters have seen it. */
  count(block: Block): void {
    const { owners, raw: { starts } } = block;
    let chars = 0, lines = 0;
    for (let index = 0; index < owners.length; index++) {
      if (owners[index] > UNCLAIMED) continue;
      chars += starts[index + 1] - starts[index];
      lines++;
    }
    this.#counts.set(block, { chars, lines });
    this.unclaimedChars += chars;
    this.unclaimedLines += lines;
  }

  /** The last lines of the output that were not blank, claimed or not. */
  tail(): Row[] {
    const rows = this.#latest.flatMap((block) => {
      const from = Math.max(0, block.count - TAIL_REACH);
      return Array.from({ length: block.count - from }, (_, offset) => block.row(from + offset));
    });
    return rows.slice(-TAIL_REACH).filter(({ text }) => /\S/.test(text)).slice(-TAIL_LINES);
  }

  spans(): Span[] {
    return this.blocks.map((block, at) => ({ block, from: at === 0 ? this.#taken : 0, to: block.count }));
  }

  /** The first line that adapters should still be able to reach. */
  lookbehindStart(): { block: Block; index: number } | undefined {
    let at = this.blocks.length;
    for (let lines = 0, chars = 0; at > 0 && lines < LOOKBEHIND_LINES; at--) {
      lines += this.blocks[at - 1].count;
      chars += this.blocks[at - 1].chars.length;
      if (chars > LOOKBEHIND_CHARS) break;
    }
    return this.blocks[at] && { block: this.blocks[at], index: 0 };
  }

  firstClaimed(): { block: Block; index: number } | undefined {
    for (const block of this.blocks) {
      const index = block.owners.findIndex((owner) => owner > UNCLAIMED);
      if (index >= 0) return { block, index };
    }
  }

  /** Hands on the lines before `end`, or all. Those that a run has are left out, unless they are wanted too. */
  take(runs: readonly Run[], end?: { block: Block; index: number }, withClaimed = false): Part[] {
    const whole = end ? this.blocks.indexOf(end.block) : this.blocks.length;
    if (whole < 0) return [];
    const parts: Part[] = [];
    for (const block of this.blocks.splice(0, whole)) {
      this.#divide({ block, from: this.#taken, to: block.count }, runs, withClaimed, parts);
      this.#taken = 0;
      this.#forget(block);
    }
    if (end && end.index > this.#taken) {
      this.#divide({ block: end.block, from: this.#taken, to: end.index }, runs, withClaimed, parts);
      this.#taken = end.index;
    }
    return parts;
  }

  #forget(block: Block): void {
    const { chars = 0, lines = 0 } = this.#counts.get(block) ?? {};
    this.#counts.delete(block);
    this.unclaimedChars -= chars;
    this.unclaimedLines -= lines;
  }

  /** Divides lines into spans of one owner, with a row for each line that an adapter has replaced. */
  #divide({ block, from, to }: Span, runs: readonly Run[], withClaimed: boolean, parts: Part[]): void {
    const { owners, replacements } = block;
    const isKept = (owner: number) => owner > UNCLAIMED && !runs[owner - 1].disowned;
    this.chars -= block.raw.starts[to] - block.raw.starts[from];
    this.lines -= to - from;
    for (let start = from, end = from; start < to; start = end) {
      const owner = owners[start];
      const replacement = replacements?.get(start);
      end = start + 1;
      if (replacement && owner !== SOURCE && !isKept(owner) && isKept(replacement.owner)) {
        parts.push({ ...block.row(start), text: replacement.text, kind: "edited", latin1: false, claimed: false });
        continue;
      }
      while (end < to && owners[end] === owner && !replacements?.has(end)) end++;
      if (isKept(owner)) this.passedClaims = true;
      else if (owner > UNCLAIMED) owners.fill(UNCLAIMED, start, end);
      if (withClaimed || !isKept(owner)) parts.push({ block, from: start, to: end });
    }
  }
}
