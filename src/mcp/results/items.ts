import { isRecord } from "../../formats/json/json-document.ts";
import { plural } from "../../text/plural.ts";
import { memberOf, membersOf, objectOf } from "../../formats/json/members.ts";

/** How many objects deep a result's lists are looked for. */
const DEPTH = 3;
const NAME_KEYS = ["name", "id", "title", "uri", "path", "key"];

/** Minified JSON with only the first items of each of its lists, and the items that are gone. */
export function firstItems(json: string, count: number, depth = 0): { json: string; gone: string[] } {
  if (json[0] === "[") {
    const items = membersOf(json).map((item) => item.json);
    return { json: `[${items.slice(0, count).join(",")}]`, gone: items.slice(count) };
  }
  if (json[0] !== "{" || depth === DEPTH) return { json, gone: [] };
  const members = membersOf(json).map(({ key, json }) => ({ key, ...firstItems(json, count, depth + 1) }));
  return { json: objectOf(members), gone: members.flatMap(({ gone }) => gone) };
}

/** The records in a value's lists, at any depth, such as the files in a tree. A list of plain values is one field. */
export function nestedItems(value: unknown): number {
  let count = 0;
  const waiting = [value];
  while (waiting.length > 0) {
    const next = waiting.pop();
    if (Array.isArray(next)) count += next.filter(isRecord).length;
    if (Array.isArray(next) || isRecord(next)) { for (const inner of Object.values(next)) waiting.push(inner); }
  }
  return count;
}

/** `3 items`, `40 items (37 nested)`, or the empty text. */
export function countItems(own: number, nested: number): string {
  return own + nested === 0 ? "" : plural(own + nested, "item") + (nested > 0 ? ` (${nested} nested)` : "");
}

/** The names of the items in minified JSON, or else its own name, or else the plain values of its lists. */
export function namesIn(json: string): string[] {
  const items = itemsIn(json);
  const candidates = [items.flatMap(nameOf), nameOf(json), items.flatMap(plainText)];
  return candidates.find((names) => names.length > 0) ?? [];
}

function itemsIn(json: string, depth = 0): string[] {
  if (json[0] === "[") return membersOf(json).map((item) => item.json);
  return json[0] === "{" && depth < DEPTH ? membersOf(json).flatMap((member) => itemsIn(member.json, depth + 1)) : [];
}

function nameOf(json: string): string[] {
  if (json[0] !== "{") return [];
  for (const key of NAME_KEYS) {
    const name = plainText(memberOf(json, key) ?? "null");
    if (name[0]) return name;
  }
  return [];
}

function plainText(json: string): string[] {
  return /^(?:[[{]|null)/.test(json) ? [] : [json[0] === '"' ? JSON.parse(json) : json];
}
