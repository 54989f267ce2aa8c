/**
 * The o200k ranks as one flat block that needs no parsing: a hash table of `tag << 18 | rank + 1` slots, then each
 * rank's offset, then the tokens' bytes.
 */
const RANK_BITS = 18;
const SLOTS = 1 << RANK_BITS;
const MASK = SLOTS - 1;
const TOKENS = 199_998;
const BYTES_START = (SLOTS + TOKENS + 1) * 4;

function hash(bytes: Uint8Array, start: number, end: number): number {
  let value = 0x811c9dc5 | 0;
  for (let index = start; index < end; index++) value = Math.imul(value ^ bytes[index], 0x01000193);
  return value ^ (value >>> 15);
}

export class Vocabulary {
  readonly #slots: Int32Array;
  readonly #offsets: Int32Array;
  readonly #bytes: Uint8Array;

  constructor(block: Uint8Array) {
    this.#slots = new Int32Array(block.buffer, block.byteOffset, SLOTS);
    this.#offsets = new Int32Array(block.buffer, block.byteOffset + SLOTS * 4, TOKENS + 1);
    this.#bytes = block.subarray(BYTES_START);
  }

  /** Lays out tokens, given in the order of their ranks. */
  static pack(tokens: readonly Uint8Array[]): Uint8Array {
    if (tokens.length !== TOKENS) throw new Error(`o200k has ${TOKENS} tokens, not ${tokens.length}`);
    const block = new Uint8Array(tokens.reduce((size, token) => size + token.length, BYTES_START));
    const packed = new Vocabulary(block);
    tokens.forEach((token, rank) => {
      packed.#bytes.set(token, packed.#offsets[rank]);
      packed.#offsets[rank + 1] = packed.#offsets[rank] + token.length;
      const code = hash(token, 0, token.length);
      let slot = code & MASK;
      while (packed.#slots[slot] !== 0) slot = (slot + 1) & MASK;
      packed.#slots[slot] = (code & ~MASK) | (rank + 1);
    });
    return block;
  }

  /** The rank of a stretch of bytes, or -1 where it is no token. */
  rank(bytes: Uint8Array, start: number, end: number): number {
    const code = hash(bytes, start, end);
    const known = this.#bytes;
    for (let slot = code & MASK;; slot = (slot + 1) & MASK) {
      const entry = this.#slots[slot];
      if (entry === 0) return -1;
      if ((entry ^ code) & ~MASK) continue;
      const rank = (entry & MASK) - 1;
      let offset = this.#offsets[rank];
      if (this.#offsets[rank + 1] - offset !== end - start) continue;
      let index = start;
      while (index < end && known[offset++] === bytes[index]) index++;
      if (index === end) return rank;
    }
  }
}
