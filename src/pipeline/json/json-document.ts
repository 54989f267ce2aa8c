import { encode, rawString } from "@toon-format/toon";
import { JSON_DEPTH } from "../limits.ts";
import { stringEnd } from "./json-extent.ts";

/** A private-use character that carries what `JSON.parse` would change: a number's digits, an integer key's place. */
const MARK = "\uf8f0";
const NUMBER = /-?\d[\d.eE+-]*/y;

/** A JSON text, without the losses of `JSON.parse`. */
export interface JsonDocument {
  /** The text without its white space. */
  minified: string;
  /** For `encodeToon`. Undefined where TOON cannot hold it: duplicate keys, or nesting past the limit. */
  value: unknown;
}

/** Reads a JSON text; undefined where it is not one. */
export function parseDocument(text: string): JsonDocument | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  const { minified, marked, keys, depth } = rewrite(text);
  if (depth > JSON_DEPTH || /\uf8f0|\\uf8f0/i.test(text)) return { minified, value: undefined };
  if (marked !== undefined) {
    value = JSON.parse(
      marked,
      (_, item) => typeof item === "string" && item[0] === MARK ? rawString(item.slice(1)) : item,
    );
  }
  return { minified, value: countKeys(value) === keys ? value : undefined };
}

/** TOON for a value that may hold those of documents; undefined for text that TOON cannot hold, a lone surrogate. */
export function encodeToon(value: unknown): string | undefined {
  try {
    return encode(value).replaceAll(`"${MARK}`, '"');
  } catch {
    return undefined;
  }
}

/** One pass over valid JSON that takes out the white space and finds what needs a mark. */
function rewrite(text: string): { minified: string; marked?: string; keys: number; depth: number } {
  let minified = "";
  let marked = "";
  let copied = 0;
  let markedUpTo = 0;
  let keys = 0;
  let level = 0;
  let depth = 0;
  let stringStart = 0;
  let stringStop = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 0x22) index = stringStop = stringEnd(text, stringStart = index);
    else if (code <= 0x20) {
      if (index > copied) minified += text.slice(copied, index);
      copied = index + 1;
    } else if (code === 0x3a) {
      keys++;
      const first = text.charCodeAt(stringStart + 1);
      if (first < 0x30 || first > 0x39 || !/^\d+$/.test(text.slice(stringStart + 1, stringStop))) continue;
      marked += text.slice(markedUpTo, stringStart + 1) + MARK;
      markedUpTo = stringStart + 1;
    } else if (code === 0x7b || code === 0x5b) depth = Math.max(depth, ++level);
    else if (code === 0x7d || code === 0x5d) level--;
    else if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
      NUMBER.lastIndex = index;
      NUMBER.test(text);
      const digits = text.slice(index, NUMBER.lastIndex);
      if (String(Number(digits)) !== digits) {
        marked += `${text.slice(markedUpTo, index)}"${MARK}${digits}"`;
        markedUpTo = NUMBER.lastIndex;
      }
      index = NUMBER.lastIndex - 1;
    }
  }
  minified += text.slice(copied);
  return { minified, marked: marked ? marked + text.slice(markedUpTo) : undefined, keys, depth };
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const array = Array.isArray(value);
  if (!array && Object.getPrototypeOf(value) !== Object.prototype) return 0;
  const items = array ? value : Object.values(value);
  return items.reduce((count: number, item) => count + countKeys(item), array ? 0 : items.length);
}
