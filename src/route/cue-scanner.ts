import type { Block } from "../lines/block.ts";
import { appendTo } from "../text/append-to.ts";

const GRAM = 4;
const NEWLINE = 0x0a;

interface Cue<Owner> {
  owner: Owner;
  /** A character for each byte, as in a block. */
  chars: string;
  atStart: boolean;
  atEnd: boolean;
  /** Where its gram is, from the start of `chars`. */
  gramAt: number;
}

/** A filter has a bit for each hash. At this size it stays in the processor's first cache. */
const FILTER_BITS = 17;

function hashOf(bytes: number): number {
  return Math.imul(bytes, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

function has(filter: Uint8Array, bytes: number): boolean {
  const hash = hashOf(bytes);
  return (filter[hash >>> 3] & (1 << (hash & 7))) !== 0;
}

function admit(filter: Uint8Array, bytes: number): void {
  const hash = hashOf(bytes);
  filter[hash >>> 3] |= 1 << (hash & 7);
}

/**
 * Finds any of many literal cues in one pass over a line, by a gram of each: its rarest four bytes. It looks at every
 * second place only, where it meets either the first three of them or the last three.
 */
export class CueScanner<Owner extends { cues: readonly string[] }> {
  readonly #threes = new Uint8Array(1 << (FILTER_BITS - 3));
  readonly #grams = new Uint8Array(1 << (FILTER_BITS - 3));
  readonly #cues = new Map<number, Cue<Owner>[]>();
  /** The latest block, after one spare byte. Four bytes are read in the time of one character of a string. */
  #block: Block | undefined;
  #bytes = Buffer.alloc(0);
  #view = new DataView(this.#bytes.buffer);

  constructor(owners: readonly Owner[]) {
    for (const owner of owners) for (const cue of owner.cues) this.#add(owner, cue);
  }

  /** The owners of the cues in a line, if any. */
  scan(block: Block, index: number): Owner[] | undefined {
    if (block !== this.#block) this.#load(block);
    const start = block.textStarts[index];
    const end = block.end(index);
    const threes = this.#threes;
    const view = this.#view;
    // The byte before the text, which may be the end of a prefix, becomes the line break that a cue starts with.
    this.#bytes[start] = this.#bytes[end + 1] = NEWLINE;
    let found: Owner[] | undefined;
    for (let at = start; at < end; at += 2) {
      const hash = Math.imul(view.getInt32(at, true) << 8, 0x9e3779b1) >>> (32 - FILTER_BITS);
      if ((threes[hash >>> 3] & (1 << (hash & 7))) === 0) continue;
      if (at > start) found = this.#confirm(at - 1, start, end, found);
      found = this.#confirm(at, start, end, found);
    }
    return found;
  }

  #load(block: Block): void {
    const room = block.chars.length + 2 * GRAM;
    if (this.#bytes.length < room) {
      this.#bytes = Buffer.allocUnsafeSlow(room);
      this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset);
    }
    this.#bytes.write(block.chars, 1, "latin1");
    this.#block = block;
  }

  #confirm(at: number, lineStart: number, lineEnd: number, found: Owner[] | undefined): Owner[] | undefined {
    const gram = this.#view.getInt32(at, true);
    const cues = has(this.#grams, gram) && this.#cues.get(gram);
    if (!cues) return found;
    for (const { owner, chars, atStart, atEnd, gramAt } of cues) {
      const start = at - 1 - gramAt;
      const end = start + chars.length;
      if ((atStart ? start !== lineStart : start < lineStart) || (atEnd ? end !== lineEnd : end > lineEnd)) continue;
      if (this.#block!.chars.startsWith(chars, start) && !found?.includes(owner)) (found ??= []).push(owner);
    }
    return found;
  }

  #add(owner: Owner, text: string): void {
    const cue = /^[\0-\x7f]*$/.test(text) ? text : Buffer.from(text).toString("latin1");
    if (cue.length < GRAM) throw new Error(`the cue ${JSON.stringify(text)} is shorter than ${GRAM} characters`);
    const atStart = cue.startsWith("\n");
    const atEnd = cue.endsWith("\n");
    const at = rarestGram(cue);
    let gram = 0;
    for (let index = 0; index < GRAM; index++) gram |= cue.charCodeAt(at + index) << (8 * index);
    admit(this.#threes, gram << 8);
    admit(this.#threes, gram & ~0xff);
    admit(this.#grams, gram);
    const chars = cue.slice(Number(atStart), cue.length - Number(atEnd));
    appendTo(this.#cues, gram, { owner, chars, atStart, atEnd, gramAt: at - Number(atStart) });
  }
}

/** Where the four characters start that ordinary logs are least likely to hold. */
function rarestGram(cue: string): number {
  let best = 0;
  let bestScore = -1;
  let score = 0;
  for (let index = 0; index < cue.length; index++) {
    score += rarity(cue, index) - (index >= GRAM ? rarity(cue, index - GRAM) : 0);
    if (index < GRAM - 1 || score <= bestScore) continue;
    best = index - GRAM + 1;
    bestScore = score;
  }
  return best;
}

/** Indentation and rules are everywhere, small letters are common, and a line starts and ends only once. */
function rarity(cue: string, index: number): number {
  const code = cue.charCodeAt(index);
  if (code === 0x20 || (index > 0 && code === cue.charCodeAt(index - 1))) return 1;
  return code === NEWLINE ? 5 : code >= 0x61 && code <= 0x7a ? 2 : 4;
}
