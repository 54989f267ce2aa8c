import { countO200k } from "./count-o200k.ts";

/** `o200k` is exact up to `EXACT_LIMIT`; `approx` is a token for every four bytes. */
export type Tokenizer = "o200k" | "approx";

/** The longest text, in characters, that is counted exactly. */
export const EXACT_LIMIT = 1 << 20;

const SAMPLES = 8;
const SAMPLE_CHARS = 32_768;

/** Texts longer than this are sampled first. */
const SHORT_CHARS = 20_000;
const COMPARED_CHARS = 4000;

/** Samples that differ by this factor settle the question. */
const CLEAR_RATIO = 1.15;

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

/** Whether one text is fewer tokens than another. Long ones are counted whole only where it is close. */
export function isFewerTokens(text: string, than: string, tokenizer: Tokenizer): boolean {
  if (tokenizer === "o200k" && Math.min(text.length, than.length) > SHORT_CHARS) {
    const [ours, theirs] = [text, than].map((whole) => estimateTokens(whole, whole.length, COMPARED_CHARS));
    if (Math.max(ours, theirs) > CLEAR_RATIO * Math.min(ours, theirs)) return ours < theirs;
  }
  return countTokens(text, tokenizer) < countTokens(than, tokenizer);
}
