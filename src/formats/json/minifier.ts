/** A private-use character that carries what `JSON.parse` would change: a number's digits, an integer key's place. */
export const MARK = "\uf8f0";

/** Escaped, it leaves an ASCII text at a byte a character. */
const ESCAPED_MARK = "\\uf8f0";

/** What is put in at a place: the start of a marked number, its end, or the mark of a key. */
const INSERTS = [`"${ESCAPED_MARK}`, '"', ESCAPED_MARK].map((text) => Buffer.from(text));
const [NUMBER_START, NUMBER_END, KEY_START] = INSERTS.keys();

const QUOTE = 0x22;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A number of more digits may not survive as a double. */
const SAFE_DIGITS = 15;
const FIRST_BYTES = 1 << 12;

/** Bytes of memory, as measured under Bun. An object with more than `MAP_KEYS` keys is stored as a hash table. */
const COST = { byte: 6, container: 160, value: 48, mapKey: 100 };
const MAP_KEYS = 64;

/** The characters of numbers, `true`, `false` and `null`. */
const IN_WORD = new Uint8Array(256);
for (const character of "0123456789+-.eEtrufalsn") IN_WORD[character.charCodeAt(0)] = 1;

export interface Minified {
  minified: string;
  /** The same with marks, if it needs any. It parses only if the original does. */
  marked?: string;
  keys: number;
  depth: number;
}

/** Follows a JSON text as its lines come: finds its end, takes out the white space, and notes what needs a mark. */
export class Minifier {
  /** How many brackets are open. */
  level = 0;
  #depth = 0;
  #keys = 0;
  #containers = 0;
  #commas = 0;
  #bytes: Buffer = Buffer.allocUnsafe(FIRST_BYTES);
  #size = 0;
  /** Where the latest string starts, after its quote. */
  #stringStart = 0;
  /** Places in `#bytes`, each followed by its index in `INSERTS`. */
  #marks: number[] = [];

  /**
   * Takes more lines, a character for each byte. It takes nothing and returns false where they are not JSON, or where
   * they end a text that is to `stayOpen`.
   */
  add(chars: string, stayOpen = false): boolean {
    const marks = this.#marks.length;
    const end = this.#append(chars);
    if (this.#scan(end, stayOpen)) return true;
    this.#marks.length = marks;
    return false;
  }

  /** What the text so far would take in memory once it is parsed and written as TOON. */
  get parsedBytes(): number {
    const mapKeys = this.#keys > MAP_KEYS * this.#containers ? this.#keys : 0;
    return COST.byte * this.#size + COST.container * this.#containers + COST.value * this.#commas +
      COST.mapKey * mapKeys;
  }

  /** The text so far, after which it starts anew. */
  take(): Minified {
    const minified = this.#bytes.toString("utf8", 0, this.#size);
    const taken = { minified, marked: this.#withMarks(), keys: this.#keys, depth: this.#depth };
    this.reset();
    return taken;
  }

  reset(): void {
    if (this.#bytes.length > FIRST_BYTES << 8) this.#bytes = Buffer.allocUnsafe(FIRST_BYTES);
    this.level = this.#depth = this.#size = 0;
    this.#keys = this.#containers = this.#commas = 0;
    this.#marks.length = 0;
  }

  /** Puts the text behind what is minified, and a line break that ends its last token. Returns where that stands. */
  #append(chars: string): number {
    const room = this.#size + chars.length + 1;
    if (room > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(room, 2 * this.#bytes.length));
      this.#bytes.copy(larger, 0, 0, this.#size);
      this.#bytes = larger;
    }
    const end = this.#size + this.#bytes.write(chars, this.#size, "latin1");
    this.#bytes[end] = 0x0a;
    return end;
  }

  #scan(end: number, stayOpen: boolean): boolean {
    const bytes: Uint8Array = this.#bytes;
    let { level } = this;
    let size = this.#size, keys = this.#keys, depth = this.#depth, stringStart = this.#stringStart;
    let containers = 0, commas = 0;
    for (let index = size; index < end;) {
      let byte = bytes[index++];
      if (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09) continue;
      if (level === 0 && size > 0) return false;
      const start = size;
      bytes[size++] = byte;
      if (byte === QUOTE) {
        stringStart = size;
        do {
          bytes[size++] = byte = bytes[index++];
          if (byte === 0x5c && index < end) bytes[size++] = bytes[index++];
          else if (byte < 0x20) return false;
        } while (byte !== QUOTE);
      } else if (byte === 0x3a) {
        if (start === 0 || bytes[start - 1] !== QUOTE) return false;
        keys++;
        const digits = digitsEnd(bytes, stringStart, start) - stringStart;
        if (digits > 0 && stringStart + digits === start - 1) this.#marks.push(stringStart, KEY_START);
      } else if (byte === 0x7b || byte === 0x5b) {
        containers++;
        level++;
        depth = Math.max(depth, level);
      } else if (byte === 0x7d || byte === 0x5d) {
        if (--level < 0) return false;
      } else if (byte === 0x2c) commas++;
      else {
        // Without the space between them, two words would become one.
        if (IN_WORD[byte] === 0 || (start > 0 && IN_WORD[bytes[start - 1]] === 1)) return false;
        while (IN_WORD[bytes[index]] === 1) bytes[size++] = bytes[index++];
        if (byte <= 0x39 && !survivesParsing(bytes, start, size)) this.#markNumber(start, size);
      }
    }
    if (stayOpen && level === 0) return false;
    this.level = level;
    this.#size = size;
    this.#keys = keys;
    this.#depth = depth;
    this.#containers += containers;
    this.#commas += commas;
    this.#stringStart = stringStart;
    return true;
  }

  #markNumber(start: number, end: number): void {
    const digits = this.#bytes.toString("latin1", start, end);
    if (String(Number(digits)) === digits || !NUMBER.test(digits)) return;
    this.#marks.push(start, NUMBER_START, end, NUMBER_END);
  }

  #withMarks(): string | undefined {
    const marks = this.#marks;
    if (marks.length === 0) return undefined;
    const bytes: Uint8Array = this.#bytes;
    const marked = Buffer.allocUnsafe(this.#size + marks.length / 2 * INSERTS[NUMBER_START].length);
    let size = 0;
    for (let from = 0, mark = 0; mark <= marks.length; mark += 2) {
      for (const to = marks[mark] ?? this.#size; from < to;) marked[size++] = bytes[from++];
      const insert = INSERTS[marks[mark + 1]];
      for (let at = 0; insert && at < insert.length;) marked[size++] = insert[at++];
    }
    return marked.toString("utf8", 0, size);
  }
}

function digitsEnd(bytes: Uint8Array, start: number, end: number): number {
  while (start < end && bytes[start] >= 0x30 && bytes[start] <= 0x39) start++;
  return start;
}

/** Whether a number is certain to be printed with the same digits after it has been a double. */
function survivesParsing(bytes: Uint8Array, start: number, end: number): boolean {
  if (end - start > SAFE_DIGITS) return false;
  const first = bytes[start] === 0x2d ? start + 1 : start;
  const point = digitsEnd(bytes, first, end);
  const zero = bytes[first] === 0x30;
  if (point === end) return !zero || first === start;
  // Below a millionth, a double is printed with an exponent.
  return bytes[point] === 0x2e && digitsEnd(bytes, point + 1, end) === end && bytes[end - 1] !== 0x30 &&
    !(zero && end - point > 7);
}
