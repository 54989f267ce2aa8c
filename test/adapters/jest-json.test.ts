import assert from "node:assert/strict";
import { readJestJson } from "../../adapters/js-test/jest-json.ts";

Deno.test("Jest's JSON is refused where a count or a name is of another kind", () => {
  const test = { ancestorTitles: [], title: "adds", status: "failed", failureMessages: null };
  const totals = { numFailedTests: 1, numPassedTests: 2, numPendingTests: 0 };
  const json = JSON.stringify({ ...totals, testResults: [{ name: "a.js", assertionResults: [test] }] });
  assert.equal(readJestJson(json, "jest").failures[0].id, "adds");
  for (const [right, wrong] of [[":2", ':"2"'], ['"a.js"', "7"], ["[]", "null"], ["null", "[{}]"]]) {
    assert.throws(() => readJestJson(json.replace(right, wrong), "jest"), /not Jest's JSON/);
  }
});
