import { writeFileSync } from "node:fs";
import type { SideFile } from "../types.ts";
import { readJestJson } from "./jest-json.ts";
import { configText, importsOnly } from "./project-config.ts";

/** Flags for results of the user's own, for a configuration that is out of sight, or for no plain run. */
const EXCLUDING =
  /^(?:--(?:json|output-?file|test-?results-?processor|config|preset|projects|root-?dir|watch(?:-?all)?|show-?config|debug|init|help|version)|-[chv]|--)(?:=|$)/i;
const EXCLUDING_CONFIG = /\btestResultsProcessor\b|\bpreset["']?:\s*(?!["']ts-jest)\S|"jest":\s*"[^"]*\.json"/;
const PLAIN_MODULE = /^(?:jest|ts-jest|@jest\/types|node:.*|path|url|fs)$/;

/**
 * Writes what we read of Jest's JSON. `--json` itself would change the output: it moves text to stderr, takes the
 * coverage table away in older versions, and crashes on a circular value in a failed assertion.
 */
const PROCESSOR = `module.exports = (results) => {
  try {
    const { numFailedTests, numPassedTests, numPendingTests, numTodoTests } = results;
    const testResults = results.testResults.map((file) => ({
      name: file.testFilePath,
      status: file.failureMessage ? "failed" : "passed",
      message: file.testExecError && file.failureMessage,
      assertionResults: file.testResults
        .filter(({ status }) => status === "failed")
        .map(({ ancestorTitles, title, status, failureMessages }) => ({ ancestorTitles, title, status, failureMessages })),
    }));
    const json = JSON.stringify({ numFailedTests, numPassedTests, numPendingTests, numTodoTests, testResults });
    require("fs").writeFileSync(__dirname + "/jest.json", json);
  } catch {}
  return results;
};
`;

export const sideFile: SideFile = {
  inject(call, folder) {
    const config = configText(call, "jest.config");
    if (call.args.some((arg) => EXCLUDING.test(arg)) || !importsOnly(config, PLAIN_MODULE)) return;
    if ([config, ...call.readConfig("package.json")].some((text) => EXCLUDING_CONFIG.test(text))) return;
    const processor = `${folder}/processor.cjs`;
    writeFileSync(processor, PROCESSOR);
    return [...call.args, `--testResultsProcessor=${processor}`];
  },
  read: (text) => readJestJson(text, "jest"),
};
