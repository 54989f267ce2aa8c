/** The known name that a mistyped one most likely meant. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, typed.length / 3) + 0.5;
  for (const name of known) {
    const distance = typed.length > 2 && name.startsWith(typed) ? 1 : editDistance(typed.slice(0, 200), name);
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best;
}

/** A hint to end an error message with, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>, prefix = ""): string {
  const name = nearest(typed, known);
  return name === undefined ? "" : `; did you mean ${prefix}${name}?`;
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let row = 0; row < from.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < to.length; column++) {
      const swap = above[column] + Number(from[row] !== to[column]);
      current.push(Math.min(swap, above[column + 1] + 1, current[column] + 1));
    }
    above = current;
  }
  return above[to.length];
}
