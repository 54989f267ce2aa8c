import type { Tokenizer } from "../../tokens/count-tokens.ts";
import { isFewerTokens } from "../../tokens/is-fewer-tokens.ts";
import { encodeToon, type JsonDocument } from "./json-document.ts";

/** One document's value, or an array of the values of JSON Lines. Undefined where TOON cannot hold one of them. */
export function valueOf(documents: readonly JsonDocument[]): unknown {
  if (documents.some(({ value }) => value === undefined)) return undefined;
  return documents.length === 1 ? documents[0].value : documents.map(({ value }) => value);
}

/** A document, or those of JSON Lines, as TOON or as minified JSON: whichever is fewer tokens, unless TOON is forced. */
export function compactJson(documents: readonly JsonDocument[], tokenizer: Tokenizer, forceToon = false): string {
  const minified = documents.map((document) => document.minified).join("\n");
  const value = valueOf(documents);
  const toon = value === undefined ? undefined : encodeToon(value);
  // An empty object is no text at all in TOON, which would read as no output.
  if (!toon) return minified;
  return forceToon || isFewerTokens(toon, minified, tokenizer) ? toon : minified;
}
