import { madeRow } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";

/** A row for each line of a large document would take forty times its size, so this many become one. */
const PACK_ROWS = 2000;

/** The rows of a JSON document that has not closed yet. */
export class OpenDocument {
  rows: Row[] = [];
  #packed = 0;

  get isLong(): boolean {
    return this.#packed > 0;
  }

  add(row: Row): void {
    if (this.rows.push(row) - this.#packed >= PACK_ROWS) this.#pack();
  }

  /** Takes a row that stands for many lines already. */
  addBlock(block: Row): void {
    if (this.rows.length > this.#packed) this.#pack();
    this.#packed = this.rows.push(block);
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

  #pack(): void {
    const rows = this.rows.splice(this.#packed);
    const last = rows.at(-1)!;
    const raw = rows.map(({ raw }) => raw).join("");
    this.#packed = this.rows.push({ ...madeRow(raw.trimEnd(), rows[0], last), raw, open: last.open });
  }
}

function linesOf(packed: Row): Row[] {
  return packed.raw.split(/(?<=\n)/).map((raw, offset) => {
    const number = packed.first + offset;
    const open = !raw.endsWith("\n");
    return { ...packed, text: raw.trimEnd(), raw, first: number, last: number, kind: "source", open };
  });
}
