import type { Failure, Line } from "../types.ts";

const RESULT = /^(\S.{0,500}?):(\d+):(\w+(?:\(.{0,200}\))?):(PASS$|IGNORE|FAIL)(?::? (.*))?$/;
const TOTALS = /^\d+ Tests \d+ Failures \d+ Ignored ?$/;

/** Takes the results of the Unity framework, one line a test, out of a test binary's output. */
export function takeUnityResults(lines: readonly Line[], take: (line: Line) => void): Failure[] {
  const failures: Failure[] = [];
  lines.forEach((line, index) => {
    if (TOTALS.test(line.text) && lines[index - 1]?.text === "-".repeat(23)) {
      const verdict = /^(?:OK|FAIL)$/.test(lines[index + 1]?.text ?? "") ? 2 : 1;
      lines.slice(index - 1, index + verdict).forEach(take);
    }
    const [, file, number, id, outcome, message = "FAIL"] = RESULT.exec(line.text) ?? [];
    if (outcome) take(line);
    if (outcome === "FAIL") failures.push({ id, file, line: Number(number), message });
  });
  return failures;
}
