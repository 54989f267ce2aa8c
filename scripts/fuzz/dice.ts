/** A repeatable source of choices. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  below(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** Cuts a text or its bytes into pieces of any length. */
  pieces<T extends { length: number; slice(start: number, end: number): T }>(whole: T): T[] {
    const longest = this.pick([3, 40, 1000]) + (whole.length >> 8);
    const pieces: T[] = [];
    for (let start = 0; start < whole.length;) pieces.push(whole.slice(start, start += 1 + this.below(longest)));
    return pieces;
  }
}
