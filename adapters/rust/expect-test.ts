// What expect-test prints. It unwinds without a panic's heading, and marks the changes of its diff by colour alone.
import { diffLines } from "../../src/formats/diff.ts";
import type { Failure } from "../types.ts";

export const MISMATCH = "error: expect test failed";
/** `expect_file!` names its file without a line. */
const PLACE = /^ {3}--> (.+?)(?::(\d+):\d+)?$/;
const FENCE = "----";
const EDITOR_ADVICE = "To update a single test, place the cursor ";

/** Reads the mismatch with which a test's lines end. `earlier` is what the test wrote before it. */
export function readExpectation(lines: string[]): { failure: Omit<Failure, "id">; earlier: string[] } | undefined {
  const start = lines.lastIndexOf(MISMATCH);
  const [, file, line] = (start >= 0 && PLACE.exec(lines[start + 1] ?? "")) || [];
  if (!file) return undefined;
  const [expect, actual, diff] = ["Expect:", "Actual:", "Diff:"].map((title) =>
    lines.findIndex((text, index) => index > start && text === title && lines[index + 1] === FENCE)
  );
  const end = lines.lastIndexOf(FENCE);
  if (expect < 0 || actual < expect || diff < actual || end <= diff + 1) return undefined;
  // After a mismatch that was caught, or another thread's, the test has failed for a later reason.
  if (lines.slice(end + 1).some(Boolean)) return undefined;

  const value = (title: number, next: number) => lines.slice(title + 2, lines.lastIndexOf(FENCE, next));
  return {
    failure: {
      file,
      line: line ? Number(line) : undefined,
      message: MISMATCH,
      details: lines.slice(start + 2, expect).filter((text) => text && !text.startsWith(EDITOR_ADVICE)),
      diff: ["- Expect", "+ Actual", ...diffLines(value(expect, actual), value(actual, diff))],
    },
    earlier: lines.slice(0, start),
  };
}
