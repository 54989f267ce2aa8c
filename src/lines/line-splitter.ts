import { isAscii, isUtf8 } from "node:buffer";
import { JSON_BYTES, LINE_BYTES } from "../config/limits.ts";
import { startsJson } from "../formats/json/starts-json.ts";
import { Block, decode, type Lines } from "./block.ts";
import { CI_TIMESTAMP, CiPrefixes, SPELLED_ESCAPES } from "./ci-services.ts";
import { cleanLine, CONTROLS, endsInCurlMeter, withoutColour, withoutCurlMeter } from "./clean-line.ts";
import type { Origin, Stream } from "./types.ts";

const NEWLINE = 0x0a;
const BYTE_ORDER_MARK = "\xef\xbb\xbf";
const CONTROL = /[\x1b\r\b]/;

/** A long line that was held is given up this many reads at a time, since one string of it would double its memory. */
const PARTS_AT_ONCE = 8;
/** Once a long line's start has been handed on, its rest follows in parts of this size. */
const PART_BYTES = LINE_BYTES / 16;
/** How much of an unfinished line shows whether it is JSON, and whether it is a prompt. */
const JSON_START_BYTES = 64;
const PEEK_BYTES = 4096;

/** Finished output is read in the portions that a pipe would give. */
const CHUNK_BYTES = 1 << 18;

export function* inChunks(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Turns one stream's bytes into blocks of lines. */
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
  #inCi = false;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  get pending(): boolean {
    return this.#pendingBytes > 0;
  }

  /** The lines that these bytes complete. */
  push(bytes: Buffer): Block[] {
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    // Only the line that was begun before is copied together.
    const start = this.pending ? bytes.indexOf(NEWLINE) + 1 : 0;
    const blocks: Block[] = [];
    if (start > 0) blocks.push(this.#split(this.#takePending(bytes.subarray(0, start))));
    if (end > start) blocks.push(this.#split(bytes.subarray(start, end)));
    if (end < bytes.length) this.#hold(bytes.subarray(end));
    if (this.#pendingBytes <= (this.#midLine ? PART_BYTES : LINE_BYTES)) return blocks;
    const document = !this.#midLine && startsJson(this.#pending[0].toString("utf8", 0, JSON_START_BYTES));
    if (document && this.#pendingBytes <= JSON_BYTES) return blocks;
    this.skippedDocument ||= document;
    return blocks.concat(this.#giveUp(PARTS_AT_ONCE, false));
  }

  /** The start of the unfinished line. */
  peek(): string {
    return Buffer.concat(this.#pending, Math.min(this.#pendingBytes, PEEK_BYTES)).toString();
  }

  /** Gives up the unfinished line. Unless the stream has ended, a character that is not complete yet stays behind. */
  flush(ended: boolean): Block[] {
    return this.#giveUp(Infinity, ended);
  }

  #giveUp(parts: number, ended: boolean): Block[] {
    const later = this.#pending.splice(parts);
    const bytes = this.#takePending();
    const end = ended ? bytes.length : lastCharacterBoundary(bytes);
    for (const part of [bytes.subarray(end), ...later]) if (part.length > 0) this.#hold(part);
    return end > 0 ? [this.#split(bytes.subarray(0, end))] : [];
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

  #split(bytes: Buffer): Block {
    const encoding = isAscii(bytes) ? "ascii" : isUtf8(bytes) ? "utf8" : "unknown";
    const chars = bytes.toString("latin1");
    this.opaque ||= bytes.includes(0) || encoding === "unknown";
    let raw = linesOf(chars);
    const rawCount = raw.starts.length - 1;
    const plain = this.#cleanAtOnce(chars);
    let clean = plain.length === chars.length ? raw : linesOf(plain, rawCount);
    let numbers: number | number[] = this.#lineNumber;
    if (CONTROLS.some((control) => plain.includes(control))) {
      ({ raw, clean, numbers } = cleanByLine(raw, clean, this.#lineNumber));
    }
    const continues = this.#midLine;
    this.#midLine = !chars.endsWith("\n");
    this.#lineNumber += rawCount - Number(this.#midLine);
    const { textStarts, origins } = this.#readPrefixes(clean, continues);
    return new Block({ stream: this.#stream, raw, clean, textStarts, origins, numbers, encoding, continues });
  }

  /** Takes out what can go from all lines in one step, and leaves as many lines. */
  #cleanAtOnce(chars: string): string {
    const isFirst = this.#lineNumber === 1 && !this.#midLine;
    let plain = withoutColour(isFirst && chars.startsWith(BYTE_ORDER_MARK) ? chars.slice(3) : chars);
    if (plain.includes("\r")) plain = plain.replaceAll("\r\n", "\n");
    if (!plain.includes("^") || !plain.includes("^[[")) return plain;
    this.#inCi ||= CI_TIMESTAMP.test(plain);
    return this.#inCi ? plain.replace(SPELLED_ESCAPES, "") : plain;
  }

  #readPrefixes({ chars, starts }: Lines, continues: boolean): { textStarts: number[]; origins?: Origin[] } {
    const prefixes = this.#prefixes;
    const textStarts = starts.slice(0, -1);
    const lastEnd = chars.length - Number(!this.#midLine);
    let origins: Origin[] | undefined;
    prefixes.load(chars);
    for (let index = Number(continues), last = textStarts.length - 1; index <= last; index++) {
      textStarts[index] = prefixes.textStart(starts[index], index === last ? lastEnd : starts[index + 1] - 1);
      if (prefixes.origin) (origins ??= new Array(textStarts.length))[index] = prefixes.origin;
    }
    return { textStarts, origins };
  }
}

/** An unfinished line that was nothing but colour is still one of the `count` lines. */
function linesOf(chars: string, count = 0): Lines {
  const starts = [0];
  for (let at = chars.indexOf("\n"); at >= 0; at = chars.indexOf("\n", at + 1)) starts.push(at + 1);
  if (starts.at(-1)! < chars.length || starts.length <= count) starts.push(chars.length);
  return { chars, starts };
}

/** Cleans the lines that move the cursor. Where one becomes several, the last of them stands for the raw line. */
function cleanByLine(raw: Lines, plain: Lines, firstNumber: number): { raw: Lines; clean: Lines; numbers: number[] } {
  const lines: string[] = [];
  const rawStarts: number[] = [];
  const numbers: number[] = [];
  const count = plain.starts.length - 1;
  const lineAt = (index: number) => plain.chars.slice(plain.starts[index], plain.starts[index + 1]);
  for (let index = 0, next = 1; index < count; index = next++) {
    let line = lineAt(index);
    if (line.includes("\r")) {
      if (next < count && endsInCurlMeter(line)) line = line.slice(0, -1) + lineAt(next++);
      line = withoutCurlMeter(line);
    }
    for (const frame of CONTROL.test(line) ? cleanFrames(line) : [line]) {
      lines.push(frame);
      rawStarts.push(raw.starts[index]);
      numbers.push(firstNumber + index);
    }
  }
  rawStarts.push(raw.chars.length);
  const clean = linesOf(lines.join(""), lines.length);
  return { raw: { chars: raw.chars, starts: rawStarts }, clean, numbers };
}

function cleanFrames(line: string): string[] {
  const ending = line.endsWith("\n") ? "\n" : "";
  const chars = ending ? line.slice(0, -1) : line;
  const decoded = decode(chars);
  return cleanLine(decoded ?? chars).map((text, index, { length }) => {
    const frame = decoded === undefined || decoded === chars ? text : Buffer.from(text).toString("latin1");
    return index === length - 1 ? frame + ending : `${frame}\n`;
  });
}

function lastCharacterBoundary(bytes: Buffer): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}
