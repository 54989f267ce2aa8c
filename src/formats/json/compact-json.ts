import { countTokens, isFewerTokens, type Tokenizer } from "../../tokens/count-tokens.ts";
import { encodeToon, isRecord, type JsonDocument } from "./json-document.ts";

const SAMPLE_CHARS = 12_000;
/** A value of fewer samples than this is quicker to write out whole. */
const LEAST_PARTS = 4;

/** TOON that is longer than JSON by this factor in a sample is not written out for the whole. */
const CLEAR_LOSS = 1.05;

/** One document's value, or an array of the values of JSON Lines. Undefined where TOON cannot hold one of them. */
export function valueOf(documents: readonly JsonDocument[]): unknown {
  if (documents.some(({ value }) => value === undefined)) return undefined;
  return documents.length === 1 ? documents[0].value : documents.map(({ value }) => value);
}

/** A document, or those of JSON Lines, as TOON or as minified JSON: whichever is fewer tokens, unless TOON is forced. */
export function compactJson(documents: readonly JsonDocument[], tokenizer: Tokenizer, forceToon = false): string {
  const minified = documents.map((document) => document.minified).join("\n");
  const value = valueOf(documents);
  if (value === undefined || (!forceToon && losesInSample(value, minified.length, tokenizer))) return minified;
  const toon = encodeToon(value);
  // An empty object is no text at all in TOON, which would read as no output.
  if (!toon) return minified;
  return forceToon || isFewerTokens(toon, minified, tokenizer) ? toon : minified;
}

/** Whether a sample of a large value shows that TOON is more tokens, as it is for most nested data. */
function losesInSample(value: unknown, chars: number, tokenizer: Tokenizer): boolean {
  const parts = chars / SAMPLE_CHARS;
  if (parts < LEAST_PARTS) return false;
  const sample = sampleOf(value, parts);
  const json = JSON.stringify(sample);
  // A small sample has missed where the bulk is, and a large one saves no time.
  if (json.length < SAMPLE_CHARS * 0.75 || json.length > chars / 2) return false;
  return countTokens(encodeToon(sample) ?? "", tokenizer) > CLEAR_LOSS * countTokens(json, tokenizer);
}

/** A list or a map keeps at least this many members, so that it still looks like itself. */
const LEAST_MEMBERS = 16;

/** About one part in `parts` of a parsed value, evenly spread, in the same shape. */
function sampleOf(value: unknown, parts: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return thin(value, parts, sampleOf);
  if (!isRecord(value)) return Number((value as { value: string }).value);
  return Object.fromEntries(thin(Object.keys(value), parts, (key, left) => [key, sampleOf(value[key], left)]));
}

function thin<Member, Kept>(members: Member[], parts: number, keep: (member: Member, parts: number) => Kept): Kept[] {
  const step = Math.max(1, Math.min(parts, members.length / LEAST_MEMBERS));
  const count = Math.ceil(members.length / step);
  return Array.from({ length: count }, (_, at) => {
    // An even step would miss one kind of member where two take turns.
    const index = Math.floor(at * step) + at % Math.floor(step);
    return keep(members[Math.min(index, members.length - 1)], parts / step);
  });
}
