import { madeRow } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";

/** A row for each line of a large document would take forty times its size, so this many become one. */
const PACK_ROWS = 2000;

/** The rows of a JSON document that has not closed yet. */
export class OpenDocument {
  rows: Row[] = [];
  #packed = 0;

  add(row: Row): void {
    if (this.rows.push(row) - this.#packed < PACK_ROWS) return;
    const rows = this.rows.splice(this.#packed);
    const text = rows.map(({ text }) => text).join("\n");
    const same = rows.every(({ text, raw }) => raw.length === text.length + 1);
    this.#packed = this.rows.push({
      ...madeRow(text, rows[0], row),
      raw: same ? `${text}\n` : rows.map(({ raw }) => raw).join(""),
      open: row.open,
    });
  }

  text(): string {
    return this.rows.length === 1 ? this.rows[0].text : this.rows.map(({ text }) => text).join("\n");
  }

  /** The rows of a finished document, some of which stand for many lines. */
  take(): Row[] {
    this.#packed = 0;
    return this.rows.splice(0);
  }

  /** A row for each line again, since it was no document. */
  unpack(): Row[] {
    const packed = this.#packed;
    return this.take().flatMap((row, index) => index < packed ? linesOf(row) : row);
  }
}

function linesOf(packed: Row): Row[] {
  return packed.raw.split(/(?<=\n)/).map((raw, offset) => {
    const number = packed.first + offset;
    const open = !raw.endsWith("\n");
    return { ...packed, text: raw.trimEnd(), raw, first: number, last: number, kind: "source", open };
  });
}
