/** Adds an item to the list under a key, which it starts where there is none. */
export function appendTo<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
