import { countO200k } from "./count-o200k.ts";

/** `o200k` is exact up to `EXACT_LIMIT`; `approx` is a token for every four bytes. */
export type Tokenizer = "o200k" | "approx";

/** The longest text, in characters, that is counted exactly. */
export const EXACT_LIMIT = 1 << 20;

const SAMPLES = 8;
const SAMPLE_CHARS = 32_768;

/** Counts tokens. A text over `EXACT_LIMIT` is estimated. */
export function countTokens(text: string, tokenizer: Tokenizer = "o200k"): number {
  if (tokenizer === "approx") return Math.ceil(Buffer.byteLength(text) / 4);
  return text.length <= EXACT_LIMIT ? countO200k(text) : estimateTokens(text, text.length);
}

/** Estimates the o200k tokens in `length` characters like those of `text`, from samples spread over it. */
export function estimateTokens(text: string, length: number, sampleChars = SAMPLE_CHARS): number {
  let sample = "";
  for (let index = 0; index < SAMPLES; index++) {
    const start = Math.floor(text.length * index / SAMPLES);
    sample += text.slice(start, start + sampleChars / SAMPLES);
  }
  return Math.ceil(countO200k(sample) * length / (sample.length || 1));
}
