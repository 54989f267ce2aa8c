import { stripVTControlCharacters } from "node:util";
import { isCount, isText, listOf, optional, recordOf } from "../helpers/shape.ts";
import type { Failure, Report } from "../types.ts";
import { readJestError } from "./jest-error.ts";

interface JestJson {
  numFailedTests: number;
  numPassedTests: number;
  numPendingTests: number;
  numTodoTests?: number;
  testResults: {
    name: string;
    status: string;
    message?: string;
    assertionResults: { ancestorTitles: string[]; title: string; status: string; failureMessages?: string[] | null }[];
  }[];
}

const isTest = recordOf({
  ancestorTitles: listOf(isText),
  title: isText,
  failureMessages: (value) => value === null || optional(listOf(isText))(value),
});
const isJestJson = recordOf({
  numFailedTests: isCount,
  numPassedTests: isCount,
  numPendingTests: isCount,
  numTodoTests: optional(isCount),
  testResults: listOf(recordOf({ name: isText, message: optional(isText), assertionResults: listOf(isTest) })),
});

/** Reads the results that Jest writes with `--json`, and Vitest with its `json` reporter. */
export function readJestJson(text: string, tool: string): Report {
  const results: JestJson = JSON.parse(text);
  if (!isJestJson(results)) throw new Error("not Jest's JSON: its totals or testResults are missing or malformed");
  const failures: Failure[] = [];
  let brokenFiles = 0;
  for (const { name: testFile, status, message, assertionResults } of results.testResults) {
    const failed = assertionResults.filter(({ status }) => status === "failed");
    for (const { ancestorTitles, title, failureMessages } of failed) {
      const id = [...ancestorTitles, title].filter(Boolean).join(" > ");
      failures.push({ ...readMessage(failureMessages?.[0]), id, testFile });
    }
    // Vitest gives no message for a suite whose hook failed; the printed text has it.
    if (status !== "failed" || failed.length > 0) continue;
    brokenFiles++;
    if (message) failures.push({ ...readMessage(message), id: "", testFile });
  }
  const { numFailedTests: failed, numPassedTests: passed, numPendingTests: skipped, numTodoTests: todo = 0 } = results;
  return { tool, counts: { failed, "failed files": brokenFiles, passed, skipped, todo }, failures };
}

function readMessage(message = "failed"): Omit<Failure, "id"> {
  const lines = stripVTControlCharacters(message).split(/\r?\n/);
  return readJestError(lines.filter((line) => line !== "  ● Test suite failed to run"));
}
