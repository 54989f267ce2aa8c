import type { Settings } from "../config/settings.ts";
import { countO200k } from "../tokens/count-o200k.ts";
import { countTokens } from "../tokens/count-tokens.ts";
import type { Budget } from "./types.ts";

/** The notices that fit under the ceiling, and what they leave of it for the output. */
export function ceilingBeside(all: readonly string[], settings: Settings): { notices: string[]; ceiling: Budget } {
  const { maxChars = Infinity, maxTokens = Infinity, tokenizer } = settings;
  // A ceiling is not kept by an estimate, however long the text.
  const count = tokenizer === "o200k" ? countO200k : (text: string) => countTokens(text, tokenizer);
  const ceiling: Budget = { chars: maxChars, tokens: maxTokens, count };
  const notices = all.filter((notice) => {
    const line = `cartoon: ${notice}\n`;
    const tokens = maxTokens === Infinity ? 0 : count(line);
    if (line.length > ceiling.chars || tokens > ceiling.tokens) return false;
    ceiling.chars -= line.length;
    ceiling.tokens -= tokens;
    return true;
  });
  return { notices, ceiling };
}
