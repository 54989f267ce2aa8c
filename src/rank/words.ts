/** A line has this many slots. Words past the last one share it. */
const SLOTS = 30;

const LETTER = 0;
/** A dot, dash or colon makes a value only inside a word. */
const JOINER = 1;
const SYMBOL = 2;
const DIGIT = 3;
const SEPARATOR = 4;
const KINDS = new Uint8Array(0x10000);
[".:-", "/\\_@", "0123456789", ' \t,"=()[]{}'].forEach((characters, index) => {
  for (const character of characters) KINDS[character.charCodeAt(0)] = JOINER + index;
});

const PRIME = 0x01000193;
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
  /** Hashes of the line: without any words, without its values, and with only zero told from other numbers. */
  outline = 0;
  shape = 0;
  wording = 0;

  read(text: string): this {
    const { hashes, starts, ends } = this;
    const { length } = text;
    let count = 0, plain = 0, outline = 0, shape = 0, wording = 0;
    for (let index = 0; index < length;) {
      let code = text.charCodeAt(index);
      if (KINDS[code] === SEPARATOR || code === 0x3a) {
        if (code > 0x20) outline = Math.imul(outline ^ code ^ (count << 8), PRIME);
        wording = Math.imul(wording ^ code, PRIME);
        index++;
        continue;
      }
      const start = index;
      let hash = 0, value = false;
      for (let previous = LETTER; index < length; index++) {
        code = text.charCodeAt(index);
        const kind = KINDS[code];
        if (kind === SEPARATOR) break;
        if (kind !== DIGIT) wording = Math.imul(wording ^ code, PRIME);
        else if (previous !== DIGIT) wording = Math.imul(wording ^ (code === 0x30 ? 0x30 : 0x31), PRIME);
        if (kind >= SYMBOL || (previous === JOINER && kind === LETTER)) value = true;
        hash = Math.imul(hash ^ code, PRIME);
        previous = kind;
      }
      shape = mix(shape, value ? 1 : hash);
      if (count === SLOTS) hashes[SLOTS - 1] = mix(hashes[SLOTS - 1], hash);
      else {
        if (!value) plain |= 1 << count;
        starts[count] = start;
        hashes[count++] = hash;
      }
      ends[count - 1] = index;
    }
    this.count = count;
    this.plain = plain;
    this.outline = mix(outline, count);
    this.shape = mix(this.outline, shape);
    this.wording = mix(wording, 0);
    return this;
  }

  /** Sets the line apart from those of another kind. */
  classify(kind: number): void {
    this.outline = mix(this.outline, kind);
    this.shape = mix(this.shape, kind);
  }

  /** A hash of the line that was read, without its timestamps. */
  message(text: string): number {
    let message = this.outline;
    for (let slot = 0, timed = false; slot < this.count; slot++) {
      const start = TIME.lastIndex = this.starts[slot];
      // Python's logging puts a comma before the milliseconds.
      timed = (timed && text[start - 1] === "," && this.ends[slot] - start === 3) ||
        (this.ends[slot] - start >= 8 && KINDS[text.charCodeAt(start)] === DIGIT && TIME.test(text));
      if (!timed) message = mix(message, this.hashes[slot]);
    }
    return message;
  }
}
