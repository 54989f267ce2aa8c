import type { Line } from "../types.ts";
import { isFrame } from "./error/frame.ts";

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
