import { isUtf8 } from "node:buffer";
import { JSON_BYTES, LINE_BYTES } from "../config/limits.ts";
import { startsJson } from "../text/starts-json.ts";
import { countNewlines } from "../text/count-newlines.ts";
import { CiPrefixes } from "./ci-prefix.ts";
import { cleanLine, CONTROLS } from "./clean-line.ts";
import type { Row, Stream } from "./types.ts";

const NEWLINE = 0x0a;

/** A long line that was held is given up this many reads at a time, since one string of it would double its memory. */
const PARTS_AT_ONCE = 8;

/** The lines of so many bytes after a block get rows, for an adapter that looks back from the next read. */
const SPARED_BYTES = 4096;

/** `gh` spells the escape character out in the logs that it fetches. */
const SPELLED_ESCAPES = /\^\[\[[\d;?]{0,40}[A-Za-z]/g;

/** Turns one stream's bytes into rows. */
export class LineSplitter {
  /** The stream has held bytes that are not text. */
  opaque = false;
  /** A line that may have been JSON was too long to hold. */
  skippedDocument = false;
  readonly #stream: Stream;
  readonly #prefixes = new CiPrefixes();
  #pending: Buffer[] = [];
  #pendingBytes = 0;
  #lineNumber = 1;
  #midLine = false;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  get pending(): boolean {
    return this.#pendingBytes > 0;
  }

  /** The rows that these bytes complete. With `takeBlock`, all but the last are first offered as one row, uncleaned. */
  push(bytes: Buffer, takeBlock?: (block: Row) => boolean): Row[] {
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    const offers = takeBlock && !this.#midLine && end > 2 * SPARED_BYTES;
    const blockEnd = offers ? bytes.lastIndexOf(NEWLINE, end - SPARED_BYTES) + 1 : 0;
    // Without a block, only the line that was begun before is copied together.
    const start = blockEnd || (this.pending ? bytes.indexOf(NEWLINE) + 1 : 0);
    const rows: Row[] = [];
    if (start > 0) {
      const lines = this.#takePending(bytes.subarray(0, start));
      if (blockEnd === 0 || !this.#offer(lines, takeBlock!)) this.#split(lines, rows);
    }
    if (end > start) this.#split(bytes.subarray(start, end), rows);
    if (end < bytes.length) this.#hold(bytes.subarray(end));
    if (this.#pendingBytes <= (this.#midLine ? LINE_BYTES / 16 : LINE_BYTES)) return rows;
    const document = !this.#midLine && startsJson(this.#pending[0].toString("utf8", 0, 64));
    if (document && this.#pendingBytes <= JSON_BYTES) return rows;
    this.skippedDocument ||= document;
    return rows.concat(this.#giveUp(PARTS_AT_ONCE, false));
  }

  /** Whether any of a text's lines has a CI prefix. */
  findsPrefix(text: string, lines: readonly string[]): boolean {
    this.#prefixes.survey(text);
    return lines.some((line) => this.#prefixes.lengthIn(line) > 0);
  }

  /** The start of the unfinished line. */
  peek(): string {
    return Buffer.concat(this.#pending, Math.min(this.#pendingBytes, 4096)).toString();
  }

  /** Gives up the unfinished line. Unless the stream has ended, a character that is not complete yet stays behind. */
  flush(ended: boolean): Row[] {
    return this.#giveUp(Infinity, ended);
  }

  #giveUp(parts: number, ended: boolean): Row[] {
    const later = this.#pending.splice(parts);
    const bytes = this.#takePending();
    const end = ended ? bytes.length : lastCharacterBoundary(bytes);
    for (const part of [bytes.subarray(end), ...later]) if (part.length > 0) this.#hold(part);
    return this.#split(bytes.subarray(0, end));
  }

  #hold(bytes: Buffer): void {
    this.#pending.push(bytes);
    this.#pendingBytes += bytes.length;
  }

  #takePending(more?: Buffer): Buffer {
    if (more) this.#pending.push(more);
    const bytes = this.#pending.length === 1 ? this.#pending[0] : Buffer.concat(this.#pending);
    this.#pending = [];
    this.#pendingBytes = 0;
    return bytes;
  }

  #offer(lines: Buffer, takeBlock: (block: Row) => boolean): boolean {
    if (!isUtf8(lines)) return false;
    const raw = lines.toString();
    const block = this.#row(raw.slice(0, -1), raw, "source", false, false, 0);
    block.bundled = true;
    block.last += countNewlines(lines) - 1;
    if (!takeBlock(block)) return false;
    this.#lineNumber = block.last + 1;
    return true;
  }

  #split(bytes: Buffer, rows: Row[] = []): Row[] {
    const valid = isUtf8(bytes);
    if (!valid || bytes.includes(0)) this.opaque = true;
    if (valid) this.#addLines(rows, bytes.toString(), false);
    for (let start = 0, end = 0; !valid && start < bytes.length; start = end) {
      end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
      const latin1 = !isUtf8(bytes.subarray(start, end));
      this.#addLines(rows, bytes.toString(latin1 ? "latin1" : "utf8", start, end), latin1);
    }
    return rows;
  }

  #addLines(rows: Row[], block: string, latin1: boolean): void {
    const controls = CONTROLS.filter((control) => block.includes(control));
    const dirty = controls.length > 0;
    this.#prefixes.survey(block);
    for (let start = 0, next = 0; start < block.length; start = next) {
      const newline = block.indexOf("\n", start);
      const open = newline < 0;
      next = open ? block.length : newline + 1;
      const raw = block.slice(start, next);
      if (this.#lineNumber === 1 && block[start] === "\ufeff") start++;
      const text = block.slice(start, open ? next : dirty && block[newline - 1] === "\r" ? newline - 1 : newline);
      if (dirty && controls.some((control) => text.includes(control))) {
        cleanLine(text).forEach((frame, index, { length }) => {
          const final = index === length - 1;
          rows.push(this.#line(frame, final ? raw : "", "edited", latin1, open && final));
        });
      } else rows.push(this.#line(text, raw, "plain", latin1, open));
      this.#midLine = open;
      if (!open) this.#lineNumber++;
    }
  }

  #line(line: string, raw: string, kind: Row["kind"], latin1: boolean, open: boolean): Row {
    const prefixLength = this.#midLine ? 0 : this.#prefixes.lengthIn(line);
    if (prefixLength > 0 && line.includes("^[[")) {
      const bare = line.replace(SPELLED_ESCAPES, "");
      if (bare !== line && kind === "plain") return this.#line(bare, raw, "edited", latin1, open);
    }
    return this.#row(line, raw, kind, latin1, open, prefixLength);
  }

  #row(line: string, raw: string, kind: Row["kind"], latin1: boolean, open: boolean, prefixLength: number): Row {
    return {
      stream: this.#stream,
      text: prefixLength > 0 ? line.slice(prefixLength) : line,
      prefix: prefixLength > 0 ? line.slice(0, prefixLength) : "",
      raw,
      first: this.#lineNumber,
      last: this.#lineNumber,
      kind,
      latin1,
      open,
      claimed: false,
    };
  }
}

function lastCharacterBoundary(bytes: Buffer): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}
