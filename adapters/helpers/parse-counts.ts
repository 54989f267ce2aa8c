/** Reads `1 failed, 75 passed` and its like into counts, in the order given. */
export function parseCounts(text: string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const [, count, word] of text.matchAll(/(?<![\d.])(\d+) ([a-z]+)/gi)) counts[word.toLowerCase()] = Number(count);
  return counts;
}
