import type { Vocabulary } from "./vocabulary.ts";

/** A queue entry is `rank * POSITIONS + start`, so the lowest rank comes first, and the leftmost among equals. */
const POSITIONS = 2 ** 32;

/** Counts the tokens that byte-pair merging leaves of a piece. A heap keeps a long run of one character quick. */
export function mergePairs(vocabulary: Vocabulary, bytes: Uint8Array, from: number, to: number): number {
  const length = to - from;
  const next: number[] = [];
  const previous: number[] = [];
  const ranks: number[] = [];
  const heap: number[] = [];

  function offer(start: number): void {
    const second = next[start];
    ranks[start] = second < length ? vocabulary.rank(bytes, from + start, from + next[second]) : -1;
    if (ranks[start] >= 0) push(heap, ranks[start] * POSITIONS + start);
  }

  for (let index = 0; index < length; index++) {
    next.push(index + 1);
    previous.push(index - 1);
  }
  for (let index = 0; index < length; index++) offer(index);

  let count = length;
  while (heap.length > 0) {
    const entry = pop(heap);
    const rank = Math.floor(entry / POSITIONS);
    const start = entry - rank * POSITIONS;
    if (ranks[start] !== rank) continue;
    const second = next[start];
    ranks[second] = -1;
    next[start] = next[second];
    if (next[start] < length) previous[next[start]] = start;
    count--;
    offer(start);
    if (start > 0) offer(previous[start]);
  }
  return count;
}

function push(heap: number[], entry: number): void {
  let index = heap.length;
  for (let parent; index > 0 && heap[parent = (index - 1) >> 1] > entry; index = parent) heap[index] = heap[parent];
  heap[index] = entry;
}

function pop(heap: number[]): number {
  const top = heap[0];
  const entry = heap.pop()!;
  if (heap.length === 0) return top;
  let index = 0;
  for (let child = 1; child < heap.length; child = 2 * index + 1) {
    if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
    if (heap[child] >= entry) break;
    heap[index] = heap[child];
    index = child;
  }
  heap[index] = entry;
  return top;
}
