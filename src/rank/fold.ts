import type { Settings } from "../config/settings.ts";
import { matchesAny, shownText } from "../lines/row.ts";
import type { Ending, Row } from "../lines/types.ts";
import { clip } from "../text/clip.ts";
import { closeLines, gapRows } from "./gaps.ts";
import { RankedLines } from "./ranked-lines.ts";
import { SafeLevel } from "./safe-level.ts";
import type { LineReducer } from "./types.ts";

/** The first lines, the last lines, and a count of those between. */
export class Fold implements LineReducer {
  declined = false;
  readonly #settings: Settings;
  /** The output as the safe level would show it, for where it is not folded after all. */
  readonly #whole: RankedLines;
  readonly #repeats: SafeLevel | undefined;
  /** The head, the gaps and the lines to keep. */
  readonly #shown: Row[] = [];
  #tail: Row[] = [];
  #lines = 0;
  #chars = 0;
  #shownChars = 0;
  /** The parts so far of a very long line, of which only the ends are held. */
  #long: { first: Row; chars: number; end: string } | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#whole = new RankedLines(settings);
    this.#repeats = settings.fold.dedupe ? new SafeLevel() : undefined;
  }

  get heldChars(): number {
    return this.#shownChars + this.#whole.heldChars;
  }

  add(rows: readonly Row[]): void {
    this.#whole.add(rows);
    const lines: Row[] = [];
    for (const row of rows) {
      this.#chars += row.raw.length;
      if (this.#long && (this.#long.first.stream !== row.stream || this.#long.first.first !== row.first)) {
        lines.push(this.#endLong(true));
      }
      const styled = this.#styled(row);
      if (!styled) continue;
      if (this.#long) {
        this.#long.chars += styled.text.length;
        this.#long.end = styled.text.length > this.#settings.fold.maxLineChars
          ? styled.text
          : this.#long.end + styled.text;
        if (!row.open) lines.push(this.#endLong(false));
      } else if (row.open) this.#long = { first: styled, chars: styled.text.length, end: styled.text };
      else lines.push(styled);
    }
    this.#repeats?.add(lines);
    this.#lines += lines.length;
    this.#place(this.#repeats?.takeSettled() ?? lines);
  }

  take(ending: Ending = {}): Row[] {
    const { minLines, minSavedChars, keepFailures } = this.#settings.fold;
    const last = this.#long ? [this.#endLong(true)] : [];
    this.#place([...this.#repeats?.take() ?? [], ...last]);
    const rows = closeLines([...this.#shown, ...this.#tail.map((row) => this.#folded(row))]);
    const saved = rows.reduce((chars, row) => chars - shownText(row).length, this.#chars);
    this.declined = (keepFailures && Boolean(ending.exit || ending.signal)) || this.#lines + last.length < minLines ||
      saved < minSavedChars;
    return this.declined ? this.#whole.take(ending) : rows;
  }

  /** Without `strip_ansi`, a line is as it was captured, which also covers what was overwritten in it. */
  #styled(row: Row): Row | undefined {
    if (this.#settings.fold.stripAnsi || row.kind !== "edited") return row;
    return row.raw === "" ? undefined : { ...row, prefix: "", text: row.raw.replace(/\r?\n$/, "") };
  }

  #endLong(open: boolean): Row {
    const { first, chars, end } = this.#long!;
    this.#long = undefined;
    if (chars === first.text.length) return { ...first, open };
    const text = clip(first.text + end, this.#settings.fold.maxLineChars, chars);
    return { ...first, text, open, kind: "edited", latin1: false };
  }

  #place(rows: readonly Row[]): void {
    const { fold: { headLines, tailLines }, keep } = this.#settings;
    const head = rows.slice(0, Math.max(0, headLines - this.#shown.length));
    for (const row of head) this.#show(this.#folded(row));
    const waiting = this.#tail.concat(rows.slice(head.length));
    this.#tail = waiting.splice(Math.max(0, waiting.length - tailLines));
    let between: Row[] = [];
    for (const row of waiting) {
      if (!matchesAny(keep, row)) between.push(row);
      else {
        this.#leaveOut(between);
        between = [];
        this.#show(row);
      }
    }
    this.#leaveOut(between);
  }

  #leaveOut(rows: Row[]): void {
    while (this.#shown.at(-1)?.omitted) rows.push(this.#shown.pop()!);
    this.#shown.push(...gapRows(rows));
  }

  #show(row: Row): void {
    this.#shown.push(row);
    this.#shownChars += row.text.length;
  }

  #folded(row: Row): Row {
    const { fold: { maxLineChars }, keep } = this.#settings;
    const line = row.prefix + row.text;
    if (line.length <= maxLineChars || matchesAny(keep, row)) return row;
    return { ...row, prefix: "", text: clip(line, maxLineChars), kind: "edited", latin1: false };
  }
}
