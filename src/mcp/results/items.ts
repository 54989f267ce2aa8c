import { memberOf, membersOf, objectOf } from "../../formats/json/members.ts";

/** How many objects deep a result's lists are looked for. */
const DEPTH = 3;
const NAME_KEYS = ["name", "id", "title", "uri", "path", "key"];

/** Minified JSON with only the first items of each of its lists, and the number of items that are gone. */
export function firstItems(json: string, count: number, depth = 0): { json: string; omitted: number } {
  if (json[0] === "[") {
    const items = membersOf(json).map((item) => item.json);
    return { json: `[${items.slice(0, count).join(",")}]`, omitted: Math.max(0, items.length - count) };
  }
  if (json[0] !== "{" || depth === DEPTH) return { json, omitted: 0 };
  const members = membersOf(json).map(({ key, json }) => ({ key, ...firstItems(json, count, depth + 1) }));
  return { json: objectOf(members), omitted: members.reduce((sum, { omitted }) => sum + omitted, 0) };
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
