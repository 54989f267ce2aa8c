import { endsInQuotes } from "../../src/formats/traces/java.ts";

/** AssertJ's usual form: phrases, each with its value indented on the next line. A description may come first. */
const PHRASES = /^(?:\[.*\] ?\n)?Expect.*\n {1,2}\S.*(?:\n[a-z].*\n {1,2}\S.*)*(?:\n[a-z].*)?$/;
const EQUALITY = /^(?:\[.*\] ?\n)?expected: .*\n but was: .*$/;
/** Longer values are easier to compare one above the other. */
const MAX_SENTENCE_CHARS = 400;

/**
 * AssertJ spreads one sentence over several lines, and the first alone says nothing: `Expecting actual:`.
 * On one line it stays whole where evidence is cut. Values of several lines keep their layout.
 */
export function joinAssertJSentence(lines: string[]): string[] {
  const text = lines.join("\n");
  if (text.length > MAX_SENTENCE_CHARS || !(PHRASES.test(text) || EQUALITY.test(text))) return lines;
  // A line break inside quotes is part of the value.
  return lines.some((line) => endsInQuotes([line])) ? lines : [lines.map((line) => line.trim()).join(" ")];
}
