import { diffLines } from "../../src/formats/diff.ts";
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
  return { message, diff: diffLines(expected, actual) };
}
