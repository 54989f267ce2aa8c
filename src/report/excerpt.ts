import { matters } from "../text/matters.ts";
import { plural } from "../text/plural.ts";

const USUAL_LINE = 60;

/** A line of a printed structure that names nothing. */
const BRACKETS = /^ *(?:Object |Array )?[[\]{}()]+,?$/;
const OPENS_KEY = /^ *["']?[\w$@-]{1,60}["']?[:=] ?(?:\w{1,40} )?[[{(]$/;

/** The lines at the chosen indexes, with a count at each gap. A gap of one short line is not worth its marker. */
function withGaps(lines: readonly string[], chosen: (index: number) => boolean, noun: string): string[] {
  const shown: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const start = index;
    while (index < lines.length && !chosen(index)) index++;
    const gap = index - start;
    if (gap > 0) shown.push(gap === 1 && lines[start].length < 40 ? lines[start] : `… ${plural(gap, noun)}`);
    if (index < lines.length) shown.push(lines[index]);
  }
  return shown;
}

/** About `max` lines, or more if they are short: those that tell of trouble, those unlike the rest, and both ends. */
export function excerpt(lines: readonly string[], max: number): string[] {
  if (lines.length <= max) return [...lines];
  const shapes = lines.map((line) => line.replace(/\d+/g, ""));
  const frequency = new Map<string, number>();
  for (const shape of shapes) frequency.set(shape, (frequency.get(shape) ?? 0) + 1);
  const seen = new Set<string>();
  const scores = lines.map((line, index) => {
    const fresh = !seen.has(shapes[index]);
    seen.add(shapes[index]);
    const fromEnd = lines.length - 1 - index;
    if (!fresh && fromEnd > 0 && frequency.get(shapes[index])! > 3) return 0;
    const trouble = matters(line) || /\bwarn/i.test(line);
    return Number(trouble) * 4 + Number(fresh) + 2 / (1 + Math.min(index, fromEnd));
  });
  const best = [...scores.keys()].filter((index) => scores[index] > 0).sort((a, b) => scores[b] - scores[a]);
  let room = max * USUAL_LINE;
  const chosen = new Set(best.filter((index, rank) => (room -= lines[index].length + 10) >= 0 || rank < max));
  return withGaps(lines, (index) => chosen.has(index), "line");
}

/** A diff's changed lines, each with a line of context and the key that it stands under, up to `max` lines. */
export function excerptDiff(diff: readonly string[], max: number): string[] {
  const changed = (index: number) => /^[-+?!]/.test(diff[index] ?? "");
  if (max === Infinity || !diff.some((_, index) => changed(index))) return excerpt(diff, max);
  const keys = enclosingKeys(diff, changed);
  // A bare bracket joins the gap beyond it, where there is one.
  const isEqual = (index: number) => index in diff && !changed(index) && !keys.has(index);
  const isContext = (index: number, side: number) =>
    changed(index - side) && !(BRACKETS.test(diff[index]) && isEqual(index + side) && isEqual(index + 2 * side));
  const near = [...diff.keys()].filter((at) => changed(at) || isContext(at, 1) || isContext(at, -1) || keys.has(at));
  const essential = near.length > max ? near.filter(changed) : near;
  // Both ends, since a block of removed lines may stand before all the added ones.
  const chosen = new Set(
    essential.length > max ? [...essential.slice(0, max / 2), ...essential.slice(-max / 2)] : essential,
  );
  return withGaps(diff, (index) => chosen.has(index), "line");
}

/** For each changed line of a nested structure, the nearest line that opens a key around it: `"shipping": {`. */
function enclosingKeys(diff: readonly string[], changed: (index: number) => boolean): Set<number> {
  const keys = new Set<number>();
  const open: { index: number; depth: number }[] = [];
  for (const [index, line] of diff.entries()) {
    const depth = line.slice(1).search(/\S/);
    if (depth < 0) continue;
    while (open.length > 0 && open.at(-1)!.depth >= depth) open.pop();
    if (changed(index) && open.length > 0) keys.add(open.at(-1)!.index);
    if (OPENS_KEY.test(line.slice(1))) open.push({ index, depth });
  }
  return keys;
}
