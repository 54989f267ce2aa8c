import { countTokens, estimateTokens, type Tokenizer } from "./count-tokens.ts";

/** Texts longer than this are sampled first. */
const SHORT_CHARS = 20_000;
const SAMPLE_CHARS = 4000;

/** Samples that differ by this factor settle the question. */
const CLEAR = 1.15;

/** Whether one text is fewer tokens than another. Long ones are counted whole only where it is close. */
export function isFewerTokens(text: string, than: string, tokenizer: Tokenizer): boolean {
  if (tokenizer === "o200k" && Math.min(text.length, than.length) > SHORT_CHARS) {
    const [ours, theirs] = [text, than].map((whole) => estimateTokens(whole, whole.length, SAMPLE_CHARS));
    if (Math.max(ours, theirs) > CLEAR * Math.min(ours, theirs)) return ours < theirs;
  }
  return countTokens(text, tokenizer) < countTokens(than, tokenizer);
}
