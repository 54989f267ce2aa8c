import { madeRow } from "../lines/row.ts";
import type { Row } from "../lines/types.ts";
import { plural } from "../text/plural.ts";

/** What the rows of a JSON document in another notation are counted as. */
const DERIVED = "row";

/** Lines that are no longer than their marker would be. */
export function isCheaperThanGap(rows: readonly Row[]): boolean {
  let chars = 0;
  return rows.every((row) => !row.omitted && (chars += row.prefix.length + row.text.length + 4) <= 36);
}

/** The markers for rows that are left out together, one for each stream. `levelOf` sorts their lines for the count. */
export function gapRows(rows: readonly Row[], levelOf?: (index: number) => string | undefined): Row[] {
  const gaps: Row[] = [];
  const derived = rows.every((row) => row.derived);
  rows.forEach((row, index) => {
    const gap = gaps[Number(row.stream !== rows[0].stream)] ??= { ...madeRow("", row), omitted: {}, weight: 0 };
    gap.first = Math.min(gap.first, row.first);
    gap.last = Math.max(gap.last, row.last);
    const counts = gap.omitted!;
    for (const level in row.omitted) if (level !== DERIVED) counts[level] = (counts[level] ?? 0) + row.omitted[level];
    const level = !row.omitted && (derived ? DERIVED : levelOf?.(index));
    if (level) counts[level] = (counts[level] ?? 0) + (derived ? 1 : row.last - row.first + 1);
  });
  return gaps.map((gap) => Object.assign(gap, { text: marker(gap) }));
}

function marker({ first, last, stream, omitted = {} }: Row): string {
  const lines = last - first + 1;
  const levels = Object.entries(omitted);
  const what = omitted[DERIVED]
    ? plural(omitted[DERIVED], DERIVED)
    : levels[0]?.[1] === lines
    ? plural(lines, `${levels[0][0]} line`)
    : [plural(lines, "line"), ...levels.map(([level, count]) => `${count} ${level}`)].join(", ");
  return `… ${what} (${stream === "stderr" ? "--stderr " : ""}--lines ${first}-${last})`;
}

/** Replaces each run of the items that `isIn` picks. */
export function replaceRuns<T>(
  items: readonly T[],
  isIn: (item: T, index: number) => boolean,
  replace: (run: T[]) => readonly T[],
): T[] {
  const result: T[] = [];
  for (let index = 0; index < items.length; index++) {
    const start = index;
    while (index < items.length && isIn(items[index], index)) index++;
    if (index > start) { for (const item of replace(items.slice(start, index))) result.push(item); }
    if (index < items.length) result.push(items[index]);
  }
  return result;
}

/** Ends each unfinished line that its own rest does not follow, so that a marker starts a line. */
export function closeLines(rows: readonly Row[]): Row[] {
  return rows.map((row, index) => {
    const next = rows[index + 1];
    if (!row.open || !next || (!next.omitted && next.first === row.last)) return row;
    return { ...row, open: false, raw: `${row.raw}\n` };
  });
}
