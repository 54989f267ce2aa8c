import { diffValues } from "../../src/formats/diff.ts";

const LEGEND = ["- left", "+ right"];

/** Takes the two sides of `assert_eq!` out of a panic's lines, where they are a diff or read better as one. */
export function takeDiff(lines: string[]): string[] | undefined {
  // As pretty_assertions prints it.
  const start = lines.indexOf("Diff < left / right > :");
  if (start >= 0) {
    const length = lines.slice(start + 1).findIndex((text) => !/^[ <>]/.test(text));
    const changes = lines.splice(start, length < 0 ? Infinity : length + 1).slice(1);
    return [...LEGEND, ...changes.map((text) => text.replace(/^</, "-").replace(/^>/, "+"))];
  }
  const left = lines.findIndex((text) => text.startsWith("left: "));
  if (left < 0 || !lines[left + 1]?.startsWith("right: ")) return undefined;
  const diff = diffValues(lines[left].slice(6), lines[left + 1].slice(7));
  if (diff) lines.splice(left, 2);
  return diff && [...LEGEND, ...diff];
}
