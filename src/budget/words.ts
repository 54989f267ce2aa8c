/** A line has this many slots. Words past the last one share it. */
export const SLOTS = 30;

const SEPARATOR = 1;
const VALUE = 2;
/** A dot, dash or colon makes a value only inside a word. */
const JOINER = 3;
const KINDS = new Uint8Array(128);
for (const [kind, characters] of [[SEPARATOR, ' \t,"=()[]{}'], [VALUE, "0123456789/\\_@"], [JOINER, ".:-"]] as const) {
  for (const character of characters) KINDS[character.charCodeAt(0)] = kind;
}

const TIME = /\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|\d\d\/\w{3}\/\d{4}:|1\d{9}(?:\d{3})?\b/y;

export function mix(hash: number, value: number): number {
  hash = Math.imul(hash ^ value, 0x2c1b3c6d);
  return hash ^ (hash >>> 15);
}

/** Splits a line into plain words and values (numbers, paths, names of code), and hashes it. Reused for every line. */
export class Words {
  count = 0;
  /** Each slot's hash and place. */
  readonly hashes = new Int32Array(SLOTS);
  readonly starts = new Int32Array(SLOTS);
  readonly ends = new Int32Array(SLOTS);
  /** A bit for each slot that holds a plain word. */
  plain = 0;
  /** Hashes of the line without any words, without its values, and without its timestamps. */
  outline = 0;
  shape = 0;
  message = 0;

  read(text: string, seed = 0): this {
    const { length } = text;
    let count = 0, plain = 0, outline = seed, shape = 0, message = 0;
    for (let index = 0; index < length;) {
      let code = text.charCodeAt(index);
      if (code < 128 && (KINDS[code] === SEPARATOR || code === 0x3a)) {
        if (code > 0x20) outline = mix(outline, code + (count << 8));
        index++;
        continue;
      }
      const start = index;
      const timed = code >= 0x30 && code <= 0x39;
      let hash = 0, value = false;
      for (let kind = 0, previous = 0; index < length; index++, previous = kind) {
        code = text.charCodeAt(index);
        kind = code < 128 ? KINDS[code] : 0;
        if (kind === SEPARATOR) break;
        if (kind === VALUE || (previous === JOINER && kind === 0)) value = true;
        hash = (Math.imul(hash, 33) + code) | 0;
      }
      shape = mix(shape, value ? 1 : hash);
      TIME.lastIndex = start;
      if (!timed || index - start < 8 || !TIME.test(text)) message = mix(message, hash);
      else if (text[index] === ",") { while (KINDS[text.charCodeAt(++index)] === VALUE); }
      if (count === SLOTS) this.hashes[SLOTS - 1] = mix(this.hashes[SLOTS - 1], hash);
      else {
        if (!value) plain |= 1 << count;
        this.starts[count] = start;
        this.hashes[count++] = hash;
      }
      this.ends[count - 1] = index;
    }
    this.count = count;
    this.plain = plain;
    this.outline = mix(outline, count);
    this.shape = mix(this.outline, shape);
    this.message = mix(this.outline, message);
    return this;
  }
}
