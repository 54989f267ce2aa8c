/** Once lines have turned out shorter than this, a look at every byte is quicker than a search for each end. */
const SHORT_LINE = 40;
const PROBED_LINES = 32;

export function countNewlines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1)) {
    if (++count > PROBED_LINES && at < count * SHORT_LINE) return count + countByWords(bytes.subarray(at + 1));
  }
  return count;
}

function countByWords(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let count = 0;
  let at = 0;
  for (const last = bytes.length - 4; at <= last; at += 4) {
    const zeroWhereNewline = view.getInt32(at, true) ^ 0x0a0a0a0a;
    const highBits = ~(((zeroWhereNewline & 0x7f7f7f7f) + 0x7f7f7f7f) | zeroWhereNewline) & 0x80808080;
    count += Math.imul(highBits >>> 7, 0x01010101) >>> 24;
  }
  for (; at < bytes.length; at++) count += Number(bytes[at] === 0x0a);
  return count;
}
