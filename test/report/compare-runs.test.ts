import assert from "node:assert/strict";
import { compareRuns } from "../../src/report/compare-runs.ts";

const run = (...ids) => ({
  failed: true,
  reports: [{ tool: "t", failures: ids.map((id, line) => ({ id, file: "a_test.go", line, message: "no" })) }],
});

Deno.test("a rerun counts tests, however many of their checks fail", () => {
  assert.equal(compareRuns(run("A", "A", "A"), run("A", "B", "B")).summary, "0 fixed, 1 new, 1 still failing");
});

Deno.test("tests of one name count as often as the tool counts them", () => {
  const counted = (passed, ...ids) => {
    const { reports: [report] } = run(...ids);
    return { failed: true, reports: [{ ...report, counts: { failed: ids.length, passed } }] };
  };
  assert.equal(
    compareRuns(counted(0, "A", "A", "B"), counted(0, "A", "A", "B")).summary,
    "0 fixed, 0 new, 3 still failing",
  );
  assert.equal(compareRuns(counted(0, "A", "A", "B"), counted(2, "A")).summary, "2 fixed, 0 new, 1 still failing");
});
