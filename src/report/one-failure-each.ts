import type { Report } from "./types.ts";

/**
 * Whether the tool counts as many tests as there are failures. Failures that share a name are then namesakes, and not
 * several checks of one test.
 */
export function hasOneFailureEach({ counts = {}, failures = [] }: Report): boolean {
  const failed = Object.entries(counts).find(([word]) => /^fail(?:ed|ing|ures?)?$/.test(word))?.[1] ?? 0;
  return failed >= failures.filter(({ id }) => id !== "").length - (counts.errors ?? counts.error ?? 0);
}
