import type { Block } from "./unittest-failure.ts";

const WORDS: Record<string, string> = {
  failures: "failed",
  "errors=1": "error",
  "unexpected successes=1": "unexpected success",
};
const CLASS_FIXTURE = /^(?:setUp|tearDown)(?:Class|Module) /;

/**
 * Reads `failures=1, skipped=2` and the number of tests that ran. `faults` is how many of them fail the run.
 * unittest does not count passing tests, so they are given only where they follow from the rest.
 */
export function readCounts(list: string | undefined, ran: number, blocks: readonly Block[]) {
  const counts: Record<string, number> = {};
  let faults = 0;
  for (const part of list?.split(", ") ?? []) {
    const [word, count] = part.split("=");
    counts[WORDS[part] ?? WORDS[word] ?? word] = Number(count);
    if (word !== "skipped" && word !== "expected failures") faults += Number(count);
  }
  // Subtests fail many times in one test, and a class's fixture fails in none. A skip can be of either.
  const tests = blocks.map(({ title }) => title.split(")", 1)[0]).filter((title) => !CLASS_FIXTURE.test(title));
  if (counts.skipped || faults !== blocks.length) counts.run = ran;
  else counts.passed = ran - new Set(tests).size - (counts["expected failures"] ?? 0);
  return { counts, faults };
}
