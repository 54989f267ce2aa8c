import type { Row } from "./types.ts";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const HEADER = /^(?:diff -|index [\da-f]|--- |\+\+\+ |(?:new|deleted) file mode )/;

/** Marks the rows of unified diffs as source, by the line counts in their hunk headers. */
export class DiffTracker {
  #stream = "";
  #oldLines = 0;
  #newLines = 0;

  /** Starts a hunk if this row heads one. */
  open(row: Row, before: () => Iterable<Row>): void {
    const hunk = row.text.startsWith("@@ -") && HUNK.exec(row.text);
    if (!hunk) return;
    this.#stream = row.stream;
    this.#oldLines = Number(hunk[1] ?? 1);
    this.#newLines = Number(hunk[2] ?? 1);
    row.kind = "source";
    for (const earlier of before()) {
      if (earlier.kind === "source" || !HEADER.test(earlier.text)) break;
      earlier.kind = "source";
    }
  }

  /** Whether the row belongs to the open hunk. */
  takes(row: Row): boolean {
    if (this.#oldLines + this.#newLines <= 0 || row.stream !== this.#stream) return false;
    const sign = row.text[0] ?? " ";
    if (sign === " " || sign === "-") this.#oldLines--;
    if (sign === " " || sign === "+") this.#newLines--;
    if (!" +-\\".includes(sign) && !row.raw.includes("\r")) {
      this.#oldLines = this.#newLines = 0;
      return false;
    }
    row.kind = "source";
    return true;
  }
}
