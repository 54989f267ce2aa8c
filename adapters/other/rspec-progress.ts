import type { Line } from "../types.ts";

const PROGRESS = /^(?:[.F*]*|Randomized with seed \d+)$/;
const NESTED = /^(?: {2})+\S/;

/** Picks what the progress or documentation formatter printed out of the lines before a run's results. */
export function progressLines(lines: Line[], examples: number): Line[] {
  const start = lines.findIndex((_, index) => isTopGroup(lines, index));
  const tree = start < 0
    ? []
    : lines.filter(({ text }, index) => index >= start && (NESTED.test(text) || isTopGroup(lines, index)));
  // Any text can be an example's name. So the tree counts only if it has a leaf for each example, and no more.
  const leaves = tree.filter((line, index) => depth(line) > 0 && depth(tree[index + 1]) <= depth(line));
  const descends = tree.every((line, index) => depth(tree[index + 1]) <= depth(line) + 2);
  const progress = lines.filter(({ text }) => PROGRESS.test(text));
  return descends && leaves.length === examples ? progress.concat(tree) : progress;
}

function isTopGroup(lines: Line[], index: number): boolean {
  return lines[index - 1]?.text === "" && depth(lines[index]) === 0 && depth(lines[index + 1]) === 2;
}

function depth(line: Line | undefined): number {
  return line?.text.search(/\S/) ?? 0;
}
