import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";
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

const tests = (counts, ...failures) => ({
  failed: failures.length > 0,
  reports: [{ tool: "t", counts, failures: failures.map(([id, message]) => ({ id, testFile: "a.py", message })) }],
});

Deno.test("a test that was skipped, deselected or removed is not called fixed", () => {
  const before = tests({ failed: 1, passed: 9 }, ["A", "no"]);
  for (
    const counts of [{ passed: 9, skipped: 1 }, { passed: 9, deselected: 1 }, { passed: 10, xfailed: 1 }, { passed: 9 }]
  ) {
    assert.equal(compareRuns(before, tests(counts)).summary, "0 fixed, 0 new, 0 still failing, 1 not rerun");
  }
  assert.equal(compareRuns(before, tests({ passed: 10 })).summary, "1 fixed, 0 new, 0 still failing");
  const two = tests({ failed: 2 }, ["A", "no"], ["B", "no"]);
  const half = tests({ passed: 1, skipped: 1 });
  assert.match(compareRuns(two, half).summary, /^0 fixed, .* 2 passed or not rerun$/);
  half.reports[0].passedNames = ["A"];
  assert.match(compareRuns(two, half).summary, /^1 fixed, .* 1 not rerun$/);
});

Deno.test("a new cause in the same test fails differently, and a new address or duration does not", () => {
  const summary = (...messages) => compareRuns(...messages.map((text) => tests({ failed: 1 }, ["A", text]))).summary;
  assert.equal(summary("KeyError: 'a'", "assert 1 == 2"), "0 fixed, 0 new, 0 still failing, 1 fails differently");
  assert.equal(
    summary("<Cart at 0x7f45bbfa610> took 1.5s in /tmp/a1/x", "<Cart at 0x7f0000aa120> took 12 ms in /tmp/b2/x"),
    "0 fixed, 0 new, 1 still failing",
  );
});

Deno.test("Go names no passing test without -v, so a failure that is gone is fixed unless its build failed", async () => {
  const go = async (text, exitCode) => {
    const { reports } = await reduce({ text, command: "go test ./...", exitCode });
    return { reports, failed: exitCode !== 0 };
  };
  const failed = "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: got 1, want 2\nFAIL\nFAIL\tshop/tax\t0.003s\nFAIL\n";
  const before = await go(`ok  \tshop/cart\t0.002s\n${failed}`, 1);
  const green = await go("ok  \tshop/cart\t0.002s\nok  \tshop/tax\t0.002s\n", 0);
  assert.equal(compareRuns(before, green).summary, "1 fixed, 0 new, 0 still failing");
  const unbuilt = await go("ok  \tshop/cart\t0.002s\nFAIL\tshop/tax [build failed]\nFAIL\n", 1);
  assert.match(compareRuns(before, unbuilt).summary, /^0 fixed, .* 1 not rerun$/);
});

const thrown = (test, message = "closed") => [`Uncaught Exception after ${test}`, message];

Deno.test("errors outside tests are counted apart, and known by their cause whichever test they follow", () => {
  const before = tests({ failed: 1, errors: 2, passed: 3 }, ["A", "no"], thrown("B"), thrown("C"));
  assert.equal(
    compareRuns(before, tests({ passed: 4 })).summary,
    "1 fixed, 0 new, 0 still failing; errors outside tests: 2 fixed, 0 new, 0 still failing",
  );
  const later = tests({ errors: 3, passed: 4 }, thrown("C"), thrown("D"), thrown("D", "full"));
  assert.equal(
    compareRuns(before, later).summary,
    "1 fixed, 0 new, 0 still failing; errors outside tests: 0 fixed, 1 new, 2 still failing",
  );
  assert.equal(compareRuns(later, later).summary, "errors outside tests: 0 fixed, 0 new, 3 still failing");
});

Deno.test("an error outside tests does not stand in for a test that was not rerun", () => {
  const before = tests({ failed: 1, passed: 1 }, ["A", "no"]);
  const now = tests({ error: 1, passed: 1 }, thrown("B"));
  assert.match(compareRuns(before, now).summary, /^0 fixed, 0 new, 0 still failing, 1 not rerun; /);
});

Deno.test("errors that the totals still count are not fixed, though their text is missing", () => {
  const before = tests({ errors: 2, passed: 2 }, thrown("A"), thrown("B"));
  assert.equal(compareRuns(before, { ...tests({ errors: 2, passed: 2 }), failed: true }).summary, undefined);
});

Deno.test("a test may be named like an error outside tests", () => {
  const before = tests({ failed: 1 }, thrown("close"));
  assert.equal(compareRuns(before, tests({ passed: 1 })).summary, "1 fixed, 0 new, 0 still failing");
});
