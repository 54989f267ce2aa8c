import { encode, rawString } from "@toon-format/toon";
import { JSON_DEPTH } from "../../config/limits.ts";
import { MARK, type Minified, Minifier } from "./minifier.ts";
import { tryParse } from "./values.ts";

/** A JSON text, without the losses of `JSON.parse`. */
export interface JsonDocument {
  /** The text without its white space. */
  minified: string;
  /** For `encodeToon`. Undefined where TOON cannot hold it: duplicate keys, or nesting past the limit. */
  value: unknown;
}

/** Reads a JSON text; undefined where it is not one. */
export function parseDocument(text: string): JsonDocument | undefined {
  const minifier = new Minifier();
  return minifier.add(Buffer.from(text).toString("latin1")) ? documentOf(minifier.take()) : undefined;
}

/** Reads a text that has been minified already. */
export function documentOf({ minified, marked, keys, depth }: Minified): JsonDocument | undefined {
  const holder = [tryParse(marked ?? minified)];
  if (holder[0] === undefined) return undefined;
  const holdsMark = minified.includes(MARK) || (minified.includes("\\") && /\\uf8f0/i.test(minified));
  const fits = depth <= JSON_DEPTH && !holdsMark && restoreNumbers(holder) === keys;
  return { minified, value: fits ? holder[0] : undefined };
}

/** TOON for a value that may hold those of documents; undefined for text that TOON cannot hold, a lone surrogate. */
export function encodeToon(value: unknown): string | undefined {
  try {
    return encode(value).replaceAll(`"${MARK}`, '"');
  } catch {
    return undefined;
  }
}

/** Whether a part of a document's value is an object. A number that keeps its digits is one too, but of a class. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Turns marked strings into numbers with their own digits, and counts the keys on the way. */
function restoreNumbers(container: object): number {
  const items = container as Record<string | number, unknown>;
  const names = Array.isArray(container) ? undefined : Object.keys(container);
  const { length } = names ?? container as unknown[];
  let keys = names ? length : 0;
  for (let index = 0; index < length; index++) {
    const name = names ? names[index] : index;
    const item = items[name];
    if (typeof item === "object" && item !== null) keys += restoreNumbers(item);
    else if (typeof item === "string" && item[0] === MARK) items[name] = rawString(item.slice(1));
  }
  return keys;
}
