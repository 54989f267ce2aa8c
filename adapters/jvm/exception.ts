import { diffLines } from "../../src/formats/diff.ts";
import { parseJavaException } from "../../src/formats/traces/java.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure } from "../types.ts";

/** Where there is a message, the type of a failed assertion adds nothing to it. */
const ASSERTION_TYPE =
  /^(?:\t|Suppressed: )?(?:java\.lang|org\.opentest4j|org\.junit|junit\.framework)\.(?:(?:Assertion|AssertionFailed|MultipleFailures)Error|ComparisonFailure):(?: |$)/;
const EXPECTED = "expected: <";
const ACTUAL = "> but was: <";

/** Makes a failure of the exception that a test threw. */
export function readJvmException(printed: readonly string[], testClass: string): Omit<Failure, "id"> {
  const trace = parseJavaException(dedent(printed), testClass);
  const stated = dedent([trace.message, ...trace.details ?? []].map((text) => text.replace(ASSERTION_TYPE, "")));
  const compared = diffComparedTexts(stated);
  const [message = trace.message, ...lines] = compared ? [compared.message] : stated;
  // `assertAll` lists each failed check in its message, and then again with a place, as suppressed or as a cause.
  const checks = new Map(lines.map((text) => [text.replace(/ at \S+:\d+$/, ""), text]));
  const className = /(?:^|\.)([A-Z]\w*)\W/.exec(testClass)?.[1];
  const isList = /\(\d+ failures?\)$/.test(message);
  return {
    message: message.trim(),
    details: isList ? [...checks.values()] : lines,
    causes: trace.causes?.filter((cause) => !checks.has(cause.message.replace(ASSERTION_TYPE, ""))),
    frames: trace.frames.some(({ library }) => !library) ? trace.frames : [],
    testFile: trace.frames.find(({ file, library }) => !library && file.startsWith(`${className}.`))?.file,
    diff: compared?.diff,
  };
}

/** JUnit 5 prints two texts whole, one after the other. Their diff shows the change, and survives a cut. */
function diffComparedTexts(lines: string[]): Pick<Failure, "message" | "diff"> | undefined {
  const text = lines.join("\n");
  const start = lines[0]?.indexOf(EXPECTED) ?? -1;
  const values = text.slice(start + EXPECTED.length, -1).split(ACTUAL);
  if (lines.length < 2 || start < 0 || !text.endsWith(">") || values.length !== 2 || values[0] === values[1]) return;

  const [expected, actual] = values.map((value) => value.split("\n"));
  const message = `${text.slice(0, start)}expected (-) but was (+)`;
  return { message, diff: diffLines(expected, actual) };
}
