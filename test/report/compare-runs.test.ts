import assert from "node:assert/strict";
import { compareRuns, summarize } from "../../src/report/compare-runs.ts";

const run = (...ids) => ({
  failed: true,
  reports: [{ tool: "t", failures: ids.map((id, line) => ({ id, file: "a_test.go", line, message: "no" })) }],
});

Deno.test("a rerun counts tests, however many of their checks fail", () => {
  assert.equal(summarize(compareRuns(run("A", "A", "A"), run("A", "B", "B"))), "0 fixed, 1 new, 1 still failing");
});
