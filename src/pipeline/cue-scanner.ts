import { appendTo } from "../text/append-to.ts";

const GRAM = 4;
const NEWLINE = 0x0a;

interface Cue<Owner> {
  owner: Owner;
  text: string;
  atStart: boolean;
  atEnd: boolean;
  /** Where its gram is, from the start of `text`. */
  gramAt: number;
}

/** The filter has a bit for each hash. At this size it stays in the processor's first cache. */
const FILTER_BYTES_BITS = 14;

/** Of the first three bytes of a gram. */
function hashOf(gram: number): number {
  return Math.imul(gram << 8, 0x9e3779b1) >>> (32 - FILTER_BYTES_BITS - 3);
}

/**
 * Finds any of many literal cues in one pass over a line, by a gram of each: its rarest four characters, a byte of
 * each. It looks at every second place only, where it meets either the first three of them or the last three.
 */
export class CueScanner<Owner extends { cues: readonly string[] }> {
  readonly #filter = new Uint8Array(1 << FILTER_BYTES_BITS);
  readonly #cues = new Map<number, Cue<Owner>[]>();
  /** The text between two line breaks. Four bytes are read in the time of one character of a string. */
  #bytes = Buffer.alloc(0);
  #view = new DataView(this.#bytes.buffer);

  constructor(owners: readonly Owner[]) {
    for (const owner of owners) for (const cue of owner.cues) this.#add(owner, cue);
  }

  /** The owners of the cues in one or more lines, if any. With `firstOnly`, those of the first that it meets. */
  scan(lines: string, firstOnly = false): Owner[] | undefined {
    const end = this.#load(lines);
    let found: Owner[] | undefined;
    for (let at = this.#nextLikely(0, end); at < end; at = this.#nextLikely(at + 2, end)) {
      if (at > 0) found = this.#confirm(lines, at - 1, found);
      found = this.#confirm(lines, at, found);
      if (found && firstOnly) break;
    }
    return found;
  }

  #load(lines: string): number {
    if (this.#bytes.length < lines.length + 2 * GRAM) {
      this.#bytes = Buffer.allocUnsafeSlow(2 * lines.length + 2 * GRAM);
      this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset);
    }
    const length = this.#bytes.write(lines, 1, "latin1");
    this.#bytes[0] = this.#bytes[length + 1] = NEWLINE;
    return length;
  }

  #nextLikely(from: number, end: number): number {
    const filter = this.#filter;
    const view = this.#view;
    let at = from;
    for (; at < end; at += 2) {
      const hash = hashOf(view.getInt32(at, true));
      if (filter[hash >>> 3] & (1 << (hash & 7))) break;
    }
    return at;
  }

  #confirm(lines: string, at: number, found: Owner[] | undefined): Owner[] | undefined {
    const cues = this.#cues.get(this.#view.getInt32(at, true));
    if (!cues) return found;
    const bytes = this.#bytes;
    for (const { owner, text, atStart, atEnd, gramAt } of cues) {
      const start = at - 1 - gramAt;
      if (start < 0 || (atStart && bytes[start] !== NEWLINE)) continue;
      if (atEnd && bytes[start + text.length + 1] !== NEWLINE) continue;
      if (lines.startsWith(text, start) && !found?.includes(owner)) (found ??= []).push(owner);
    }
    return found;
  }

  #add(owner: Owner, cue: string): void {
    if (cue.length < GRAM) throw new Error(`the cue ${JSON.stringify(cue)} is shorter than ${GRAM} characters`);
    const atStart = cue.startsWith("\n");
    const atEnd = cue.endsWith("\n");
    const at = rarestGram(cue);
    let gram = 0;
    for (let index = 0; index < GRAM; index++) gram |= (cue.charCodeAt(at + index) & 0xff) << (8 * index);
    this.#admit(hashOf(gram));
    this.#admit(hashOf(gram >>> 8));
    const text = cue.slice(Number(atStart), cue.length - Number(atEnd));
    appendTo(this.#cues, gram, { owner, text, atStart, atEnd, gramAt: at - Number(atStart) });
  }

  #admit(hash: number): void {
    this.#filter[hash >>> 3] |= 1 << (hash & 7);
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
