// Figures, bars and tables for a person at a terminal.
import { printable } from "../text/printable.ts";

/** A table lists this many rows, and counts the rest. */
export const MAX_ROWS = 15;

/** `1,234,567`. */
export function figure(value: number): string {
  return String(value).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** A bar that is `width` long at `most`. Of its length, the share of `filled` is solid and the rest is shaded. */
export function bar(value: number, most: number, width: number, filled = value): string {
  const length = Math.max(0, Math.ceil(width * value / Math.max(1, most)));
  return "█".repeat(Math.max(0, Math.round(length * filled / (value || 1)))).padEnd(length, "░");
}

/** Rows under a heading. The first column and a column without a title are set left, and the others right. */
export function table(heading: readonly string[], rows: readonly string[][], total?: string[]): string {
  const cells = [heading, ...rows.slice(0, MAX_ROWS), ...total ? [total] : []]
    .map((row) => row.map((cell) => printable(cell).replace(/[\t\n]/g, " ")));
  const widths = heading.map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const align = (cell: string, at: number) =>
    at === 0 || heading[at] === "" ? cell.padEnd(widths[at]) : cell.padStart(widths[at]);
  const lines = cells.map((row) => row.map(align).join("  ").trimEnd());
  if (rows.length > MAX_ROWS) lines.splice(MAX_ROWS + 1, 0, `… ${rows.length - MAX_ROWS} more`);
  return lines.join("\n");
}

/** A share in percent, to one decimal. */
export function percent(part: number, whole: number): number {
  return Math.round(1000 * part / (whole || 1)) / 10 || 0;
}
