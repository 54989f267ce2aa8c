import { type Block, SOURCE, UNCLAIMED } from "../lines/block.ts";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const HEADER = /^(?:diff -|index [\da-f]|--- |\+\+\+ |(?:new|deleted) file mode )/;

/** What a line of a hunk starts with, behind any colour. An empty line is context whose space was lost. */
const SIGN = /^(?:\x1b\[[\d;]*m)*([ +\-\\\r\n]|$)/;

/** Marks the lines of unified diffs as source, by the line counts in their hunk headers. */
export class DiffTracker {
  #stream = "";
  #lineNumber = 0;
  #oldLines = 0;
  #newLines = 0;

  /** Starts a hunk if this line heads one. */
  open(block: Block, index: number): void {
    const hunk = HUNK.exec(block.text(index));
    if (!hunk) return;
    this.#stream = block.stream;
    this.#oldLines = Number(hunk[1] ?? 1);
    this.#newLines = Number(hunk[2] ?? 1);
    block.owners[index] = SOURCE;
    for (let at = index - 1; block.owners[at] === UNCLAIMED && HEADER.test(block.text(at)); at--) {
      block.owners[at] = SOURCE;
    }
  }

  /** Marks the line if it belongs to the open hunk, and says whether it does. */
  take(block: Block, index: number): boolean {
    if (this.#stream === "" || block.stream !== this.#stream) return false;
    const number = block.number(index);
    // A line with a carriage return or of great length comes in several parts, and counts once, by its start.
    if (number !== this.#lineNumber) {
      const sign = this.#oldLines + this.#newLines > 0 ? signOf(block, index) : undefined;
      if (sign === undefined) {
        this.#stream = "";
        return false;
      }
      if (sign !== "+" && sign !== "\\") this.#oldLines--;
      if (sign !== "-" && sign !== "\\") this.#newLines--;
      this.#lineNumber = number;
    }
    block.owners[index] = SOURCE;
    return true;
  }
}

/** Cleaning may have taken a line's sign for text that was drawn over, so a line without a prefix is read raw. */
function signOf(block: Block, index: number): string | undefined {
  const start = block.raw.starts[index];
  const hasPrefix = block.textStarts[index] > block.starts[index];
  return SIGN.exec(hasPrefix ? block.text(index) : block.raw.chars.slice(start, start + 64))?.[1];
}
