import { isRecord } from "./json-document.ts";

/** A list or a map keeps at least this many members, so that it still looks like itself. */
const LEAST_MEMBERS = 16;

/** About one part in `parts` of a parsed value, evenly spread, in the same shape. */
export function sampleOf(value: unknown, parts: number): unknown {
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
