// Python's doctest, also as Sphinx runs it.
import { parseTraceback } from "../../src/formats/traces/python.ts";
import { dedent, testRunner } from "../kit/mod.ts";
import type { Failure } from "../types.ts";
import { toFault } from "./assertion.ts";

/** The rule above each failed example, and above the totals. */
export const STARS = /^\*{70}$/;

const PLACE = /^File "(.+)", line (\d+|\?), in (.+)$/;
const HEADING = /^(?:Failed example:|Expected(?::| nothing)|Got(?::| nothing)|Exception raised:|Differences \(.*\):)$/;
const isIndented = (text: string) => text.startsWith("  ");

/** Whether a line can be part of a failed example, after its rule. */
function isInExample(text: string): boolean {
  return text === "" || isIndented(text) || HEADING.test(text) || PLACE.test(text);
}

/** Reads a failed example from its place on. Undefined for lines that are none. */
export function readExample(lines: readonly string[], root?: string): Failure | undefined {
  const [, file, line, id] = PLACE.exec(lines[0] ?? "") ?? [];
  if (!file || lines[1] !== "Failed example:") return undefined;
  const outcome = lines.findIndex((text, index) => index > 1 && HEADING.test(text));
  const [first, ...source] = dedent(lines.slice(2, outcome < 0 ? undefined : outcome));
  const rest = outcome < 0 ? [] : lines.slice(outcome);
  const example = { id, file, line: Number(line) || undefined, testFile: file };
  if (rest[0] === "Exception raised:") {
    return { ...toFault(parseTraceback(dedent(rest.slice(1))), root), ...example, statement: [first, ...source] };
  }
  return {
    ...example,
    message: `>>> ${first}`,
    details: [...source.map((text) => `... ${text}`), ...joinValues(rest)],
  };
}

/** A value of one line stands behind its heading. */
export function joinValues(lines: readonly string[]): string[] {
  const filled = lines.filter((text) => text !== "");
  const isAlone = (index: number) =>
    HEADING.test(filled[index - 1] ?? "") && isIndented(filled[index] ?? "") && !isIndented(filled[index + 1] ?? "");
  return filled.flatMap((text, index) =>
    isAlone(index) ? [] : isAlone(index + 1) ? `${text} ${filled[index + 1].slice("    ".length)}` : text
  );
}

export const { createReader } = testRunner({
  tool: "doctest",
  state: () => ({ counts: undefined as Record<string, number> | undefined }),
  rules: [
    {
      on: /^(?:Trying:|Expecting:)$/,
      wakes: true,
      tentative: true,
      then: (_, { block }) => block(skipSource, isIndented),
    },
    { on: /^Expecting nothing$/, then() {} },
    { on: /^ok$/, then: (_, { run }) => run.saw("passed") },
    { on: STARS, wakes: true, tentative: true },
    {
      on: PLACE,
      then: ([place], { block, run, host }) =>
        block((lines, handBack) => {
          const failure = readExample([place, ...lines], host.root);
          run.failures.push(failure ?? { id: "", message: place });
          if (!failure) handBack(0);
        }, isInExample),
    },
    {
      on: /^\d+ items? (?:had no tests|passed all tests|had failures):$/,
      wakes: true,
      then: (_, { block }) => block(skipSource, isIndented),
    },
    { on: /^\d+ tests? in \d+ items?\.$/ },
    {
      on: /^(\d+) passed(?: and (\d+) failed)?\.$/,
      then: ([, passed, failed = 0], { state }) => state.counts = { failed: Number(failed), passed: Number(passed) },
    },
    { on: /^Test passed\.$/, then: (_, { end, state }) => end(state.counts ?? "passed") },
    {
      on: /^\*\*\*Test Failed\*\*\* (\d+) failures?(?: and (\d+) skipped tests?)?\.$/,
      wakes: true,
      then: ([, failed, skipped = 0], { end, state }) =>
        end({ ...state.counts, failed: Number(failed), skipped: Number(skipped) }),
    },
  ],
});

/** The lines under such a heading repeat the docstrings, or list them. */
function skipSource(): void {}
