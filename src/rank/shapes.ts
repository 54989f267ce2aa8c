// What makes lines alike: their words, and the families of lines that differ only in values.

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

  /** Sets the line apart from those with another grade of trouble, level or task. */
  classify(trouble: number, level: number, task: number): void {
    const kind = mix(mix(mix(0, trouble), level), task);
    this.outline = mix(this.outline, kind);
    this.shape = mix(this.shape, kind);
  }

  /** A hash of the line that was read, without its timestamps. */
  message(text: string): number {
    let message = this.outline;
    for (let slot = 0, timed = false; slot < this.count; slot++) {
      const start = this.starts[slot];
      TIME.lastIndex = start;
      // Python's logging puts a comma before the milliseconds.
      timed = (timed && text[start - 1] === "," && this.ends[slot] - start === 3) ||
        (this.ends[slot] - start >= 8 && KINDS[text.charCodeAt(start)] === DIGIT && TIME.test(text));
      if (!timed) message = mix(message, this.hashes[slot]);
    }
    return message;
  }
}

/** Lines that differ only in their values, or in one word. */
export interface Family {
  count: number;
  outline: number;
  /** The first line's words, and which of them are plain. */
  hashes: number[];
  plain: number;
  /** The slots in which any line has differed from the first, and how many lines have in each. */
  varying: number;
  changes: number[] | undefined;
}

/** With this many lines, a family is repetition. */
export const MANY = 6;
/** A value can be the odd one only among so many lines. In a large family, up to one in a hundred is. */
const ODD_AMONG = 30;
/** From this many lines on, a family no longer takes in a line that differs in a new word. */
const SETTLED = 3;
const MAX_FAMILIES = 20_000;

/** Sorts lines into families as they pass, in bounded memory. */
export class Families {
  /** The slots in which the latest line differs from its family's first. */
  differs = 0;
  readonly #byShape = new Map<number, Family>();
  #latest: Family | undefined;

  /** A line that is `exact` joins only lines with the same plain words. */
  add(words: Words, exact: boolean): Family {
    let family = this.#byShape.get(words.shape);
    if (!family) {
      if (this.#byShape.size >= MAX_FAMILIES) this.#forgetRare();
      family = !exact && this.#latest && admits(this.#latest, words) ? this.#latest : newFamily(words);
      this.#byShape.set(words.shape, family);
    }
    const differs = differences(family, words);
    this.differs = differs;
    family.count++;
    family.varying |= differs;
    if (differs !== 0) {
      const changes = family.changes ??= family.hashes.map(() => 0);
      for (let slot = 0; slot < words.count; slot++) changes[slot] += differs >> slot & 1;
    }
    this.#latest = family;
    return family;
  }

  #forgetRare(): void {
    const frequent = [...this.#byShape].filter(([, { count }]) => count >= MANY).slice(0, MAX_FAMILIES / 4);
    this.#byShape.clear();
    for (const [shape, family] of frequent) this.#byShape.set(shape, family);
  }
}

/** Whether a line differs in a slot where nearly all of its family agree, as a status 500 among many 200s. */
export function isOdd({ count, changes }: Family, differs: number): boolean {
  if (count < ODD_AMONG) return false;
  const few = Math.max(count / 100, Math.min(3, count / ODD_AMONG));
  for (let slot = 0; differs >> slot !== 0; slot++) if (differs >> slot & 1 && changes![slot] <= few) return true;
  return false;
}

function newFamily({ outline, hashes, count, plain }: Words): Family {
  const own: number[] = [];
  for (let slot = 0; slot < count; slot++) own.push(hashes[slot]);
  return { count: 0, outline, hashes: own, plain, varying: 0, changes: undefined };
}

function differences({ hashes }: Family, words: Words): number {
  let differs = 0;
  for (let slot = 0; slot < words.count; slot++) if (hashes[slot] !== words.hashes[slot]) differs |= 1 << slot;
  return differs;
}

/** `Compiling serde v1.0` takes in `Compiling rand v0.8`, but a settled family takes no new word. */
function admits(family: Family, words: Words): boolean {
  if (family.outline !== words.outline) return false;
  const differs = differences(family, words);
  const changedWords = (differs | family.varying) & (family.plain | words.plain);
  const firstWord = family.plain & -family.plain;
  const single = (changedWords & (changedWords - 1)) === 0;
  return single && changedWords !== firstWord && firstWord !== 0 &&
    (family.count < SETTLED || (changedWords & ~family.varying) === 0);
}
