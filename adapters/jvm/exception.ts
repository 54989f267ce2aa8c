import { diffLines } from "../../src/formats/diff.ts";
import { isJavaFrame, isJavaLibraryFrame, parseJavaException } from "../../src/formats/traces/java.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure } from "../types.ts";
import { joinAssertJSentence } from "./assertj.ts";

/** Where there is a message, the type of a failed assertion adds nothing to it. */
const ASSERTION_TYPE =
  /^(?:\t|Suppressed: )?(?:java\.lang|org\.opentest4j|org\.junit|junit\.framework)\.(?:(?:Assertion|AssertionFailed|MultipleFailures)Error|ComparisonFailure):(?: |$)/;
/** Spring ends its message on a context that failed with a dump of every setting, whatever the cause was. */
const SPRING_SETTINGS = /(?<= for \[\w{0,20}MergedContextConfiguration)@\w+ testClass = .*\]$/;
/** What Spring logs around a failed context, beside the exception. */
const SPRING_ECHO =
  /^=+$|^Error starting ApplicationContext\. To display | Application run failed$| Caught exception while allowing TestExecutionListener /;
/** A shorter line of an exception may stand in a print by chance. */
const DISTINCTIVE_CHARS = 60;
const MAX_MESSAGES = 20;
/** What differs between an exception's lines in a log and in a test's result. */
const LOGGED_FORM = /^Caused by: | ~?\[[^\][]{1,200}\]$|\d{1,6} (?:more|common frames omitted)$/g;
const EXPECTED = "expected: <";
const ACTUAL = "> but was: <";

/** Makes a failure of the exception that a test threw. */
export function readJvmException(printed: readonly string[], testClass: string): Omit<Failure, "id"> {
  const trace = parseJavaException(dedent(printed), testClass);
  const stated = dedent([trace.message, ...trace.details ?? []].map((text) => text.replace(ASSERTION_TYPE, "")));
  const compared = diffComparedTexts(stated);
  const [message = trace.message, ...lines] = compared ? [compared.message] : joinAssertJSentence(stated);
  // `assertAll` lists each failed check in its message, and then again with a place, as suppressed or as a cause.
  const checks = new Map(lines.map((text) => [text.replace(/ at \S+:\d+$/, ""), text]));
  const className = /(?:^|\.)([A-Z]\w*)\W/.exec(testClass)?.[1];
  const isList = /\(\d+ failures?\)$/.test(message);
  return {
    message: message.trim().replace(SPRING_SETTINGS, " …]"),
    details: isList ? [...checks.values()] : lines,
    causes: trace.causes?.filter((cause) => !checks.has(cause.message.replace(ASSERTION_TYPE, ""))),
    frames: trace.frames.some(({ library }) => !library) ? trace.frames : [],
    testFile: trace.frames.find(({ file, library }) => !library && file.startsWith(`${className}.`))?.file,
    diff: compared?.diff,
  };
}

/** What a test printed, without the exception that failed it, which a framework often logs first. */
export function besideException(printed: readonly string[], exception: readonly string[]): string[] {
  const bare = (text: string) => text.replace(LOGGED_FORM, "");
  const said = new Set(exception.map(bare));
  const messages = [...said].filter((text) => text.length > DISTINCTIVE_CHARS && !isJavaFrame(text)).slice(
    0,
    MAX_MESSAGES,
  );
  return printed.filter((text) =>
    !said.has(bare(text)) && !isJavaLibraryFrame(text) && !SPRING_ECHO.test(text) &&
    !messages.some((message) => text.endsWith(message))
  );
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
