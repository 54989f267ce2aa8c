import { LineSplitter } from "../lines/line-splitter.ts";
import { troubleIn } from "../text/matters.ts";
import { mix } from "./shapes.ts";

/** A hash of a line that ignores what changes from run to run: spacing, and any word with a digit in it. */
export function lineSignature(text: string, trouble: number): number {
  let hash = trouble;
  for (let index = 0, word = 0, digits = false; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0x20;
    const digit = code >= 0x30 && code <= 0x39;
    if (digit || code > 0x7f || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a)) {
      digits ||= digit;
      word = (Math.imul(word, 33) + code) | 0;
      continue;
    }
    if (word !== 0) hash = mix(hash, digits ? 1 : word);
    if (code > 0x20) hash = mix(hash, code);
    word = 0;
    digits = false;
  }
  return hash;
}

/** The lines of a passing run's log, as `Settings.familiar` takes them. */
export function familiarLines(log: string): Set<number> {
  const blocks = new LineSplitter("stdout").push(Buffer.from(`${log}\n`));
  const texts = blocks.flatMap((block) => Array.from({ length: block.count }, (_, index) => block.text(index)));
  return new Set(texts.map((text) => lineSignature(text, troubleIn(text))));
}
