import { isFrame } from "../../src/formats/traces/node.ts";
import type { Line } from "../types.ts";

/** The rules around the coverage table of Jest and Vitest. Its rows stay as they are. */
export const COVERAGE_RULE = /^-{4,}(?:\|-{4,}){5}\|?$/;
const UNITS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };

/** The width of a line's indentation; endless for a blank line, which fits into any block. */
export function indentOf(text: string): number {
  const indent = text.search(/\S/);
  return indent < 0 ? Infinity : indent;
}

/** The suite titles that stand directly above a test in a tree, given the lines before it, nearest first. */
export function suiteTitles(before: Iterable<Line>, test: string): Line[] {
  const titles: Line[] = [];
  let indent = indentOf(test);
  for (const line of before) {
    indent -= 2;
    if (indent < 2 || indentOf(line.text) !== indent || isFrame(line.text)) break;
    titles.push(line);
  }
  return titles;
}

/** Reads the duration at the start of a text: `45ms`, `2.5 s`, `1m3s`. */
export function parseSeconds(text: string): number {
  let seconds = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+) ?(ms|[smh])/gy)) seconds += Number(amount) * UNITS[unit];
  return seconds;
}
