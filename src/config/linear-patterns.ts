import { RE2JS } from "re2js";
import { messageOf } from "../text/message-of.ts";
import type { LinePattern } from "./settings.ts";
import { type Check, texts } from "./toml.ts";

/** Each instruction of a pattern may cost a step for each character of a line. */
export const MAX_INSTRUCTIONS = 2000;

/** Checks a list of patterns for RE2, which never backtracks. Bun cannot interrupt a native expression that does. */
export const linearPatterns: Check = (value): LinePattern[] => {
  const patterns = (texts(value) as string[]).map(compile);
  if (patterns.reduce((size, pattern) => size + pattern.programSize(), 0) > MAX_INSTRUCTIONS) {
    throw new Error("has patterns that are too large, and so too slow");
  }
  return patterns.map((pattern) => ({ source: pattern.pattern(), test: (line) => pattern.test(line) }));
};

function compile(source: string): RE2JS {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    throw new Error(`has a pattern that RE2 does not take (${messageOf(error)})`);
  }
}
