import type { Words } from "./words.ts";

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
      family = !exact && this.#latest && admits(this.#latest, words) ? this.#latest : found(words);
      this.#byShape.set(words.shape, family);
    }
    const differs = this.differs = differences(family, words);
    family.count++;
    family.varying |= differs;
    if (differs !== 0) {
      const changes = family.changes ??= family.hashes.map(() => 0);
      for (let slot = 0; slot < words.count; slot++) changes[slot] += differs >> slot & 1;
    }
    return this.#latest = family;
  }

  #forgetRare(): void {
    const frequent = [...this.#byShape].filter(([, { count }]) => count >= MANY).slice(0, MAX_FAMILIES / 4);
    this.#byShape.clear();
    for (const [shape, family] of frequent) this.#byShape.set(shape, family);
  }
}

/** Whether a line differs in a slot where nearly all of its family agree, as a status 500 among many 200s. */
export function isOdd({ count, changes }: Family, differs: number): boolean {
  if (count < 30) return false;
  const few = Math.max(count / 100, Math.min(3, count / 30));
  for (let slot = 0; differs >> slot !== 0; slot++) if (differs >> slot & 1 && changes![slot] <= few) return true;
  return false;
}

function found({ outline, hashes, count, plain }: Words): Family {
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
    (family.count < 3 || (changedWords & ~family.varying) === 0);
}
