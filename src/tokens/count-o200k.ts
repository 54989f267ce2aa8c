import { readFileSync } from "node:fs";
import { mergePairs } from "./merge-pairs.ts";
import { Vocabulary } from "./vocabulary.ts";

/** o200k's rule for splitting text into pieces that are merged one by one. */
function piecePattern(letter: string, upper: string, lower: string, digit: string, flags: string): RegExp {
  const lead = `[^\\r\\n${letter}${digit}]?`;
  const contraction = "(?:'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL]))?";
  return new RegExp(
    `${lead}[${upper}]*[${lower}]+${contraction}|${lead}[${upper}]+[${lower}]*${contraction}|[${digit}]{1,3}` +
      `| ?[^\\s${letter}${digit}]+[\\r\\n/]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+`,
    flags,
  );
}

/** Anything beyond ASCII, arrows, box drawing and ticks. Without it, the costly Unicode classes are not needed. */
const FOREIGN = /[^\0-\x7f\xb7\xbb\xd7\u2010-\u205e\u2190-\u23ff\u2500-\u2775]/;

let vocabulary: Vocabulary | undefined;
let plainPieces: RegExp | undefined;
let unicodePieces: RegExp | undefined;

/** The exact number of o200k tokens in a text. Special tokens count as plain text. */
export function countO200k(text: string): number {
  if (text === "") return 0;
  vocabulary ??= new Vocabulary(readFileSync(new URL("./o200k.bin", import.meta.url)));
  const caseless = "\\p{Lm}\\p{Lo}\\p{M}";
  const pieces = FOREIGN.test(text)
    ? unicodePieces ??= piecePattern("\\p{L}", `\\p{Lu}\\p{Lt}${caseless}`, `\\p{Ll}${caseless}`, "\\p{N}", "uy")
    : plainPieces ??= piecePattern("A-Za-z", "A-Z", "a-z", "0-9", "y");

  const bytes = Buffer.from(text);
  const ascii = bytes.length === text.length;
  const merged = new Map<string, number>();
  let count = 0;
  pieces.lastIndex = 0;
  for (let start = 0, from = 0; start < text.length;) {
    const end = pieces.test(text) ? pieces.lastIndex : text.length;
    const to = ascii ? end : from + utf8Length(text, start, end);
    if (to - from === 1 || vocabulary.rank(bytes, from, to) >= 0) count++;
    else {
      const piece = text.slice(start, end);
      let tokens = merged.get(piece);
      if (tokens === undefined) merged.set(piece, tokens = mergePairs(vocabulary, bytes, from, to));
      count += tokens;
    }
    start = end;
    from = to;
  }
  return count;
}

function utf8Length(text: string, start: number, end: number): number {
  for (let index = start; index < end; index++) {
    if (text.charCodeAt(index) > 0x7f) return Buffer.byteLength(text.slice(start, end));
  }
  return end - start;
}
