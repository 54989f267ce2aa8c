/** What may stand between the strings of a JSON text. */
const BARE = new Uint8Array(128);
for (const character of " \t\r,:0123456789+-.eEtrufalsn") BARE[character.charCodeAt(0)] = 1;

/** The index of the quote that closes the string opening at `start`, or -1. */
export function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text.charCodeAt(end - 1 - slashes) === 0x5c) slashes++;
    if (slashes % 2 === 0) return end;
  }
  return -1;
}

/** The bracket depth after one more line of a JSON document, or -1 where the line cannot be part of one. */
export function depthAfter(line: string, depth: number): number {
  let closed = false;
  for (let index = 0; index < line.length; index++) {
    const code = line.charCodeAt(index);
    if (code === 0x20) continue;
    if (closed) return -1;
    if (code === 0x22) {
      index = stringEnd(line, index);
      if (index < 0) return -1;
    } else if (code === 0x7b || code === 0x5b) depth++;
    else if (code === 0x7d || code === 0x5d) closed = --depth === 0;
    else if (BARE[code] !== 1) return -1;
  }
  return depth;
}
