/** Reads four bytes at a time, which for short lines is several times as quick as a search for each. */
export function countNewlines(bytes: Uint8Array): number {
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
