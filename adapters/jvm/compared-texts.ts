import type { Failure } from "../types.ts";

const EXPECTED = "expected: <";
const ACTUAL = "> but was: <";

/** JUnit 5 prints two texts whole, one after the other. Their diff shows the change, and survives a cut. */
export function diffComparedTexts(lines: string[]): Pick<Failure, "message" | "diff"> | undefined {
  const text = lines.join("\n");
  const start = lines[0]?.indexOf(EXPECTED) ?? -1;
  const values = text.slice(start + EXPECTED.length, -1).split(ACTUAL);
  if (lines.length < 2 || start < 0 || !text.endsWith(">") || values.length !== 2 || values[0] === values[1]) return;

  const [expected, actual] = values.map((value) => value.split("\n"));
  const message = `${text.slice(0, start)}expected (-) but was (+)`;
  if (expected.length === actual.length) {
    const diff = expected.flatMap((line, at) => line === actual[at] ? ` ${line}` : [`-${line}`, `+${actual[at]}`]);
    return { message, diff };
  }
  const shorter = Math.min(expected.length, actual.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && expected[head] === actual[head]) head++;
  while (head + tail < shorter && expected.at(-tail - 1) === actual.at(-tail - 1)) tail++;
  const diff = [
    ...expected.map((line, at) => (at < head ? " " : "-") + line).slice(0, expected.length - tail),
    ...actual.map((line, at) => (at < actual.length - tail ? "+" : " ") + line).slice(head),
  ];
  return { message, diff };
}
