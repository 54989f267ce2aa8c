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
  inject({ args }, folder) {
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
