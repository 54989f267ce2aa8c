import { join } from "node:path";
import { isCount, isText, listOf, optional, recordOf } from "../../src/formats/shape.ts";
import type { SideFile } from "../types.ts";

/** What `xcresulttool get test-results summary` prints, as far as it is used. */
interface Summary {
  failedTests: number;
  passedTests: number;
  skippedTests: number;
  expectedFailures: number;
  testFailures?: { testName: string; testIdentifierString?: string; failureText: string }[];
}

const isSummary = recordOf({
  failedTests: isCount,
  passedTests: isCount,
  skippedTests: isCount,
  expectedFailures: isCount,
  testFailures: optional(
    listOf(recordOf({ testName: isText, testIdentifierString: optional(isText), failureText: isText })),
  ),
});

/** Whoever asks for coverage will look for the bundle where Xcode keeps it. */
const OWN_BUNDLE = ["-resultBundlePath", "-enableCodeCoverage"];

/** xcodebuild's result bundle. It has the messages that a parallel or quiet run does not print. */
export const resultBundle: SideFile = {
  inject(args, folder) {
    const runsTests = args.some((arg, index) =>
      /^test(?:-without-building)?$/.test(arg) && args[index - 1] !== "-scheme"
    );
    if (!runsTests || args.some((arg) => OWN_BUNDLE.includes(arg))) return undefined;
    return [...args, "-resultBundlePath", join(folder, "cartoon.xcresult")];
  },
  trace: /^(?:(?:Writing result bundle at path:\n)?\t| {4}IDEBuildOperationResultBundlePath = ).*\/cartoon\.xcresult$/,
  extract: (path) => ["xcrun", "xcresulttool", "get", "test-results", "summary", "--path", path],
  read(text) {
    const summary: Summary = JSON.parse(text);
    if (!isSummary(summary)) throw new Error("not a summary of test results");
    const { failedTests, passedTests, skippedTests, expectedFailures, testFailures = [] } = summary;
    return {
      tool: "xcodebuild",
      counts: {
        failed: failedTests,
        passed: passedTests,
        skipped: skippedTests,
        "expected failures": expectedFailures,
      },
      failures: testFailures.map(({ testName, testIdentifierString = testName, failureText }) => {
        const [message, ...details] = failureText.split("\n");
        return { id: testIdentifierString, message, details };
      }),
    };
  },
};

const NO_SIDE_FILE = /^(?:--xunit-output(?:=.*)?|-l|--list-tests|-h|--?help|--version|--show-code-?cov\w*-path)$/;

/** Swift Testing always writes the file, under a name of its own; XCTest only in a parallel run. */
const xunitOutput: SideFile = {
  inject(args, folder) {
    if (args[0] === "list" || args[0] === "last" || args.some((arg) => NO_SIDE_FILE.test(arg))) return undefined;
    return ["--xunit-output", join(folder, "results.xml"), ...args];
  },
  async read(text) {
    const { readJunit } = await import("../junit/read-junit.ts");
    const { failures = [], ...report } = readJunit(text, "swift_test");
    // A test is listed with each of its issues, and XCTest's entries hold a placeholder for the message.
    const counts = { ...report.counts, failed: new Set(failures.map(({ id }) => id)).size };
    return { ...report, counts, failures: failures.filter(({ message }) => !/^fail(?:ed|ure)$/.test(message)) };
  },
};

/** The only commands that get a flag added, since their printed output can lack a failure's message. */
export const SIDE_FILES = { "swift test": xunitOutput, xcodebuild: resultBundle };
