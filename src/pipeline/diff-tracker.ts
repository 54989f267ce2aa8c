import { stripEscapes } from "../lines/clean-line.ts";
import type { Row } from "../lines/types.ts";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const HEADER = /^(?:diff -|index [\da-f]|--- |\+\+\+ |(?:new|deleted) file mode )/;

/** Marks the rows of unified diffs as source, by the line counts in their hunk headers. */
export class DiffTracker {
  #stream = "";
  #line = 0;
  #oldLines = 0;
  #newLines = 0;

  /** Starts a hunk if this row heads one. */
  open(row: Row, before: Iterable<Row>): void {
    const hunk = HUNK.exec(row.text);
    if (!hunk) return;
    this.#stream = row.stream;
    this.#oldLines = Number(hunk[1] ?? 1);
    this.#newLines = Number(hunk[2] ?? 1);
    row.kind = "source";
    for (const earlier of before) {
      if (earlier.kind === "source" || !HEADER.test(earlier.text)) break;
      earlier.kind = "source";
    }
  }

  /** Whether a hunk is open, or may start in these lines. */
  mayTake(lines: string): boolean {
    return this.#oldLines + this.#newLines > 0 || lines.includes("@@ -");
  }

  /** Whether the row belongs to the open hunk. */
  takes(row: Row): boolean {
    if (row.stream !== this.#stream || (this.#oldLines + this.#newLines <= 0 && row.first !== this.#line)) return false;
    // A line with a carriage return or of great length comes as several rows, and counts once, by its start.
    if (row.first !== this.#line && row.raw !== "") {
      const sign = (row.raw.includes("\r") ? stripEscapes(row.raw.slice(row.prefix.length)) : row.text)[0] ?? " ";
      if (!" +-\\\r".includes(sign)) {
        this.#oldLines = this.#newLines = 0;
        return false;
      }
      if (" -\r".includes(sign)) this.#oldLines--;
      if (" +\r".includes(sign)) this.#newLines--;
      this.#line = row.first;
    }
    row.kind = "source";
    return true;
  }
}
