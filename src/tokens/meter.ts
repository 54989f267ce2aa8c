import { countNewlines } from "../lines/count-newlines.ts";
import { countTokens, estimateTokens, EXACT_LIMIT, type Tokenizer } from "./count-tokens.ts";

/** How much text there was. */
export interface Amount {
  tokens: number;
  chars: number;
  lines: number;
  /** The tokens were not counted exactly. */
  estimated: boolean;
}

/** Measures bytes as they pass, in flat memory. Past `EXACT_LIMIT`, a byte counts as a character. */
export class Meter {
  newlines = 0;
  readonly #start: Buffer[] = [];
  #bytes = 0;
  #openLine = false;

  add(bytes: Buffer): this {
    if (bytes.length === 0) return this;
    if (this.#bytes <= EXACT_LIMIT) this.#start.push(bytes.subarray(0, EXACT_LIMIT));
    this.#bytes += bytes.length;
    this.newlines += countNewlines(bytes);
    this.#openLine = bytes.at(-1) !== 0x0a;
    return this;
  }

  /** The amount, or that of the first `maxChars` characters. */
  read(tokenizer: Tokenizer, maxChars = Infinity): Amount {
    const isSampled = this.#bytes > EXACT_LIMIT && maxChars === Infinity;
    const start = Buffer.concat(this.#start);
    const text = isSampled ? sampleOf(start) : start.toString();
    if (text.length > maxChars) return new Meter().add(Buffer.from(text.slice(0, maxChars))).read(tokenizer);
    const whole = this.#bytes <= EXACT_LIMIT;
    const approx = tokenizer === "approx";
    return {
      tokens: approx ? Math.ceil(this.#bytes / 4) : whole ? countTokens(text) : estimateTokens(text, this.#bytes),
      chars: whole ? text.length : this.#bytes,
      lines: this.newlines + Number(this.#openLine),
      estimated: approx || !whole,
    };
  }
}

const SAMPLES = 16;
const SAMPLE_BYTES = 4096;

/** Decoding a whole megabyte would take longer than the estimate that is made from it. */
function sampleOf(bytes: Buffer): string {
  const starts = Array.from({ length: SAMPLES }, (_, at) => Math.floor(bytes.length * at / SAMPLES));
  return starts.map((start) => bytes.toString("utf8", start, start + SAMPLE_BYTES)).join("");
}
