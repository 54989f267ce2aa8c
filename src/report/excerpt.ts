import { matters } from "../text/matters.ts";
import { plural } from "../text/plural.ts";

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

/** At most about `max` lines: those that tell of trouble, those unlike the rest, and both ends. */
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
  const chosen = new Set(best.slice(0, max));
  return withGaps(lines, (index) => chosen.has(index), "line");
}

/** A diff's changed lines, each with a line of context, up to `max` lines. */
export function excerptDiff(diff: readonly string[], max: number): string[] {
  const changed = (index: number) => /^[-+?!]/.test(diff[index] ?? "");
  if (max === Infinity || !diff.some((_, index) => changed(index))) return excerpt(diff, max);
  const near = [...diff.keys()].filter((index) => changed(index - 1) || changed(index) || changed(index + 1));
  const essential = near.length > max ? near.filter(changed) : near;
  // Both ends, since a block of removed lines may stand before all the added ones.
  const chosen = new Set(
    essential.length > max ? [...essential.slice(0, max / 2), ...essential.slice(-max / 2)] : essential,
  );
  return withGaps(diff, (index) => chosen.has(index), "line");
}
