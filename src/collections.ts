// Small operations on lists and maps.

/** How often each item occurs, in the order of first occurrence. */
export function countEach<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Adds an item to the list under a key, which it starts where there is none. */
export function appendTo<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function groupBy<T>(items: Iterable<T>, key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) appendTo(groups, key(item), item);
  return groups;
}

/** Replaces each run of the items that `isIn` picks. */
export function replaceRuns<T>(
  items: readonly T[],
  isIn: (item: T, index: number) => boolean,
  replace: (run: T[]) => readonly T[],
): T[] {
  const result: T[] = [];
  for (let index = 0; index < items.length; index++) {
    const start = index;
    while (index < items.length && isIn(items[index], index)) index++;
    if (index > start) { for (const item of replace(items.slice(start, index))) result.push(item); }
    if (index < items.length) result.push(items[index]);
  }
  return result;
}
