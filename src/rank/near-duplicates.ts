import type { Entry } from "./entry.ts";
import type { Family } from "./families.ts";
import { replaceRuns } from "./gap.ts";
import { Words } from "./words.ts";
import { MENTION } from "../text/matters.ts";

const WILDCARD = "<*>";

/** In each run of the entries that `isFree` picks, merges every family with `min` lines or more into one entry. */
export function mergeNearDuplicates(
  entries: readonly Entry[],
  isFree: (entry: Entry, index: number) => boolean,
  min: number,
): Entry[] {
  return replaceRuns(entries, isFree, (run) => {
    if (run.length < 2) return run;
    const merged = new Map<Family | number, Entry | undefined>();
    for (const entry of run) {
      const { row } = entry;
      const key = keyOf(entry);
      const template = merged.get(key);
      if (!merged.has(key)) merged.set(key, { ...entry, row: { ...row, kind: "edited" } });
      else if (template?.row.stream === row.stream) {
        template.members += entry.members;
        template.differs |= entry.differs;
        template.row.last = row.last;
      } else merged.set(key, undefined);
    }
    for (const [key, entry] of merged) {
      if (!entry || entry.members < min || !saysSomething(entry)) merged.delete(key);
    }
    return run.flatMap((entry) => {
      const template = merged.get(keyOf(entry));
      return !template ? entry : template.index === entry.index ? template : [];
    });
  });
}

/** Whether a line may merge only with those that differ in nothing but their time, as failures do. */
export function keepsValues({ trouble, level }: Entry): boolean {
  return trouble >= MENTION || level !== undefined;
}

function keyOf(entry: Entry): Family | number {
  return keepsValues(entry) ? entry.message : entry.family;
}

/** A list of paths has nothing in common but its form, and a template of it would say nothing. */
function saysSomething(entry: Entry): boolean {
  const { row, family, differs } = entry;
  if (keepsValues(entry)) return true;
  return (family.plain & ~differs) !== 0 && /\p{L}/u.test(withWildcards(row.text, differs)) || !/\p{L}/u.test(row.text);
}

/** A merged entry's text: what its lines share, and their count. */
export function templateText(entry: Entry): string {
  const { row: { text }, differs, members } = entry;
  return `${keepsValues(entry) ? text : withWildcards(text, differs)} (×${members})`;
}

function withWildcards(text: string, differs: number): string {
  const { count, starts, ends } = new Words().read(text);
  let template = "";
  let from = 0;
  for (let slot = 0; slot < count; slot++) {
    if (!(differs >> slot & 1)) continue;
    template += text.slice(from, starts[slot]) + WILDCARD;
    from = ends[slot];
  }
  return template + text.slice(from);
}
