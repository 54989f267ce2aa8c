import { appendTo } from "../collections.ts";
import type { Block } from "../lines/block.ts";

const GRAM = 4;
const NEWLINE = 0x0a;
const COMMON = "etaoinsrl/";

interface Cue<Owner> {
  owner: Owner;
  /** A character for each byte, as in a block. */
  chars: string;
  atStart: boolean;
  atEnd: boolean;
  /** Where its gram is, from the start of `chars`. */
  gramAt: number;
}

/** The filter has a byte for each hash. At this size it stays in the processor's second cache, and is rarely wrong. */
const FILTER_BITS = 17;

function hashOf(bytes: number): number {
  return Math.imul(bytes, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

/** Finds any of many literal cues in one pass over a line, by a gram of each: its rarest four bytes. */
export class CueScanner<Owner extends { cues: readonly string[] }> {
  readonly #filter = new Uint8Array(1 << FILTER_BITS);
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
    // The byte before the text, which may be the end of a prefix, becomes the line break that a cue starts with.
    this.#bytes[start] = this.#bytes[end + 1] = NEWLINE;
    let found: Owner[] | undefined;
    const last = end - 1;
    for (let at = this.#nextLikely(start, last); at < last; at = this.#nextLikely(at + 1, last)) {
      found = this.#confirm(this.#view.getInt32(at, true), at, start, end, found);
    }
    return found;
  }

  /** This loop calls nothing, so the compiler keeps all of it in registers. */
  #nextLikely(from: number, to: number): number {
    const filter = this.#filter;
    const view = this.#view;
    let at = from | 0;
    for (const last = to | 0; at < last; at = (at + 1) | 0) {
      if (filter[hashOf(view.getInt32(at, true))] !== 0) break;
    }
    return at;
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

  #confirm(
    gram: number,
    at: number,
    lineStart: number,
    lineEnd: number,
    found: Owner[] | undefined,
  ): Owner[] | undefined {
    const cues = this.#cues.get(gram);
    if (!cues) return found;
    for (const { owner, chars, atStart, atEnd, gramAt } of cues) {
      const start = at - 1 - gramAt;
      const end = start + chars.length;
      if ((atStart ? start !== lineStart : start < lineStart) || (atEnd ? end !== lineEnd : end > lineEnd)) continue;
      if (this.#bytes[start + 1] !== chars.charCodeAt(0) || this.#bytes[end] !== chars.charCodeAt(chars.length - 1)) {
        continue;
      }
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
    this.#filter[hashOf(gram)] = 1;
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

/** Indentation and rules are everywhere. The inside of a word is commoner than the place where two words meet. */
function rarity(cue: string, index: number): number {
  const character = cue[index];
  if (character === cue[index - 1] || (character === " " && cue[index - 1] === "\n")) return 0;
  if (character === "\n") return 7;
  return COMMON.includes(character) ? 2 : character >= "a" && character <= "z" ? 3 : 5;
}
