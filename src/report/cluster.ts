import { groupBy } from "../collections.ts";

/** A way in which items can be alike, and how many alike it takes to share a row. */
export interface Likeness<T> {
  key(item: T): string;
  min: number;
}

/** Groups items by each likeness in turn. What no likeness gathers stays alone. Groups keep their first item's order. */
export function cluster<T>(items: readonly T[], likenesses: readonly Likeness<T>[]): T[][] {
  const groupOf = new Map<T, T[]>();
  for (const { key, min } of likenesses) {
    if (items.length - groupOf.size < min) continue;
    for (const group of groupBy(items.filter((item) => !groupOf.has(item)), key).values()) {
      if (group.length >= min) { for (const item of group) groupOf.set(item, group); }
    }
  }
  return [...new Set(items.map((item) => groupOf.get(item) ?? [item]))];
}
