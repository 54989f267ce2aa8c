import { JSON_BYTES } from "../../config/limits.ts";
import { unbundle } from "../../lines/bundle.ts";
import type { Row } from "../../lines/types.ts";
import { startsJson } from "../../text/starts-json.ts";
import { documentOf, type JsonDocument } from "./json-document.ts";
import type { JsonLimits } from "./json-limits.ts";
import { Minifier } from "./minifier.ts";
import { OpenDocument } from "./open-document.ts";

/** Documents that follow each other directly, with the rows that they came in. */
export interface JsonStretch {
  documents: JsonDocument[];
  rows: Row[];
}

/** Finds JSON documents and JSON Lines that start a line of stdout, and hands each stretch of them to `replace`. */
export class JsonStage {
  /** A document was too large to read. */
  skipped = false;
  readonly #replace: (stretch: JsonStretch) => Row[];
  readonly #limits: JsonLimits;
  #stretchChars = 0;
  #stretch: JsonStretch = { documents: [], rows: [] };
  readonly #open = new OpenDocument();
  #openChars = 0;
  readonly #minifier = new Minifier();
  /** The rest of a long line, or of a document that was given up, starts no document. */
  #midLine = false;

  constructor(replace: (stretch: JsonStretch) => Row[], limits: JsonLimits) {
    this.#replace = replace;
    this.#limits = limits;
  }

  /** The rows of the document that is still open. */
  get heldRows(): readonly Row[] {
    return this.#open.rows;
  }

  get inDocument(): boolean {
    return this.#minifier.level > 0;
  }

  /** Whether the open document is so long that what follows is best offered to `takeBlock`. */
  get inLongDocument(): boolean {
    return this.#open.isLong;
  }

  /** Takes many lines in one row, if the open document goes on to the end of them and beyond. */
  takeBlock(block: Row): boolean {
    const chars = this.#openChars + block.text.length;
    if (chars > JSON_BYTES || !this.#minifier.add(block.text, true)) return false;
    this.#openChars = chars;
    this.#open.add(block);
    return true;
  }

  add(rows: readonly Row[]): Row[] {
    const out: Row[] = [];
    for (const row of rows) {
      if (row.stream !== "stdout") {
        out.push(row);
        continue;
      }
      const continued = this.#midLine;
      this.#midLine = row.open;
      if (this.inDocument && this.#extend(row, out)) continue;
      if (continued || !startsJson(row.text)) this.#stretchChars = 0;
      else if (this.#stretchChars > this.#limits.stretchChars) {
        for (const held of this.#stretch.rows.splice(0)) out.push(held);
        this.#stretch.documents.length = 0;
      } else if (!this.#limits.isText(row) && this.#extend(row, out)) continue;
      if (this.#stretch.rows.length > 0) this.#closeStretch(out);
      out.push(row);
    }
    return out;
  }

  /** Hands on the finished documents. An open one is given up only at the end of the output. */
  flush(ended: boolean): Row[] {
    const out: Row[] = [];
    if (ended) this.#giveUp(out);
    else this.#closeStretch(out);
    return out;
  }

  #extend(row: Row, out: Row[]): boolean {
    this.#openChars += row.text.length;
    this.skipped ||= this.#openChars > JSON_BYTES;
    const usable = row.kind !== "source" && !row.latin1 && row.prefix === "" && this.#openChars <= JSON_BYTES;
    if (!usable || !this.#minifier.add(row.text)) {
      this.#giveUp(out);
      return false;
    }
    this.#open.add(row);
    if (this.inDocument) return true;
    const document = documentOf(this.#minifier.take());
    if (!document) this.#giveUp(out);
    else {
      this.#stretch.documents.push(document);
      for (const part of this.#open.take()) this.#stretch.rows.push(part);
      this.#stretchChars += this.#openChars;
      this.#openChars = 0;
    }
    return true;
  }

  #giveUp(out: Row[]): void {
    this.#closeStretch(out);
    for (const row of unbundle(this.#open.take())) out.push(row);
    this.#openChars = 0;
    this.#minifier.reset();
  }

  #closeStretch(out: Row[]): void {
    if (this.#stretch.rows.length === 0) return;
    for (const row of this.#replace(this.#stretch)) out.push(row);
    this.#stretch = { documents: [], rows: [] };
  }
}
