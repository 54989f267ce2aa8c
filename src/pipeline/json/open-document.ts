import { madeRow } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";

/** A row for each line of a large document would take forty times its size, so this many become one. */
const BUNDLE_ROWS = 2000;

/** The rows of a JSON document that has not closed yet. */
export class OpenDocument {
  rows: Row[] = [];
  /** The rows before this index have had their chance to be bundled. */
  #settled = 0;

  get isLong(): boolean {
    return this.#settled > 0;
  }

  add(row: Row): void {
    if (this.rows.push(row) - this.#settled < BUNDLE_ROWS && !row.bundled) return;
    const loose = this.rows.slice(this.#settled, row.bundled ? -1 : undefined);
    // A bundle can be taken apart again only if each of its rows was one whole line.
    if (loose.length > 1 && loose.every(({ raw }) => raw.endsWith("\n"))) {
      this.rows.splice(this.#settled, loose.length, bundle(loose));
    }
    this.#settled = this.rows.length;
  }

  take(): Row[] {
    this.#settled = 0;
    return this.rows.splice(0);
  }
}

function bundle(rows: readonly Row[]): Row {
  return {
    ...madeRow(rows.map(({ text }) => text).join("\n"), rows[0], rows.at(-1)),
    raw: rows.map(({ raw }) => raw).join(""),
    kind: rows.some(({ kind }) => kind === "edited") ? "edited" : "source",
    bundled: true,
  };
}
