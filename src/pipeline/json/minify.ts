/** A private-use character that carries what `JSON.parse` would change: a number's digits, an integer key's place. */
export const MARK = "\uf8f0";

/** An integer of more digits may not survive as a double. */
const SAFE_DIGITS = 15;

export interface Minified {
  minified: string;
  /** The same with marks, if it needs any. */
  marked?: string;
  keys: number;
  depth: number;
}

const isDigit = (byte: number) => byte >= 0x30 && byte <= 0x39;
const isInNumber = (byte: number) =>
  isDigit(byte) || byte === 0x2e || (byte | 0x20) === 0x65 || byte === 0x2b || byte === 0x2d;

/** One pass over valid JSON that takes out the white space, in place, and finds what needs a mark. */
export function minify(text: string): Minified {
  const bytes = Buffer.from(text);
  const insertions: [at: number, text: string][] = [];
  let size = 0;
  let keys = 0;
  let level = 0;
  let depth = 0;
  let stringStart = 0;
  for (let index = 0; index < bytes.length;) {
    const byte = bytes[index++];
    if (byte <= 0x20) continue;
    const start = size;
    bytes[size++] = byte;
    if (byte === 0x22) {
      stringStart = size;
      for (let inner = 0; inner !== 0x22;) {
        bytes[size++] = inner = bytes[index++];
        if (inner === 0x5c) bytes[size++] = bytes[index++];
      }
    } else if (byte === 0x3a) {
      keys++;
      if (isDigit(bytes[stringStart]) && bytes.subarray(stringStart, start - 1).every(isDigit)) {
        insertions.push([stringStart, MARK]);
      }
    } else if (byte === 0x7b || byte === 0x5b) depth = Math.max(depth, ++level);
    else if (byte === 0x7d || byte === 0x5d) level--;
    else if (byte === 0x2d || isDigit(byte)) {
      let plain = byte !== 0x2d;
      for (; isInNumber(bytes[index]); size++) plain = isDigit(bytes[size] = bytes[index++]) && plain;
      if (plain && size - start <= SAFE_DIGITS) continue;
      const digits = bytes.toString("latin1", start, size);
      if (String(Number(digits)) !== digits) insertions.push([start, `"${MARK}`], [size, '"']);
    }
  }
  const parts = insertions.map(([at, inserted], index) =>
    bytes.toString("utf8", insertions[index - 1]?.[0] ?? 0, at) + inserted
  );
  const marked = parts.length > 0 ? parts.join("") + bytes.toString("utf8", insertions.at(-1)![0], size) : undefined;
  return { minified: bytes.toString("utf8", 0, size), marked, keys, depth };
}
