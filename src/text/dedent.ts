/** Removes the indentation that all lines share, and the blank lines at both ends. */
export function dedent(lines: readonly string[]): string[] {
  let indent = Infinity;
  let first = -1;
  let last = -1;
  lines.forEach((line, index) => {
    const start = line.search(/\S/);
    if (start < 0) return;
    indent = Math.min(indent, start);
    if (first < 0) first = index;
    last = index;
  });
  return first < 0 ? [] : lines.slice(first, last + 1).map((line) => line.slice(indent));
}
