import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readJunit } from "../../adapters/junit/read-junit.ts";
import { normalize } from "../../src/report/normalize.ts";

const recorded = (tool) => readFileSync(new URL(`../../fixtures/junit/${tool}.xml`, import.meta.url), "utf8");
const read = (text) => normalize(readJunit(text, "junit"), "/project");
const suite = (body) => `<testsuite name="shop">${body}</testsuite>`;

/** Files that the tools wrote: failed, errors, passed and skipped, then one failure's place, message and other lines. */
// deno-fmt-ignore
const TOOLS = {
  pytest: [[2, 1, 1, 1], "test_cart.py:12", "assert 5293 == 5294", ["where 5293 = sum([5000, 293])", "rate table: 19 percent"]],
  jest: [[2, 0, 1, 0], "cart.test.js:2", "expect(received).toBe(expected)", ["Expected: 5294", "Received: 5293"]],
  bun: [[2, 0, 1, 0], "cart.test.js:2", "expect(received).toBe(expected)", ["Expected: 5294", "Received: 5293"]],
  node: [[1, 0, 1, 0], "n.mjs:4", "Expected values to be strictly equal:", ["5293 !== 5294"]],
  go: [[2, 0, 1, 0], "cart_test.go:8", "got 5293, want 5294", ["cart_test.go:7: rate table: 19 percent"]],
  nextest: [[1, 0, 1, 0], "src/lib.rs:4", "assertion `left == right` failed", ["left: 5293", "right: 5294", "rate table: 19 percent"]],
  ctest: [[1, 1, 1, 1], "undefined:undefined", "failure", ["got 5293, want 5294"]],
  phpunit: [[3, 2, 1, 1], "tests/CartTest.php:8", "Failed asserting that 5293 is identical to 5294.", ["rate table: 19 percent"]],
  rspec: [[2, 0, 0, 0], "spec/cart_spec.rb:6", "expected: 5294", ["got: 5293"]],
  surefire: [[0, 1, 0, 0], "OddTest.java:14", "java.util.concurrent.TimeoutException: waits() timed out after 50 milliseconds", ["Suppressed: java.lang.InterruptedException: sleep interrupted at OddTest.java:14"]],
};

for (const [tool, [totals, place, message, lines]] of Object.entries(TOOLS)) {
  Deno.test(`reads the JUnit XML of ${tool}`, () => {
    const { counts, failures } = read(recorded(tool));
    assert.deepEqual([counts.failed, counts.errors, counts.passed, counts.skipped], totals);
    const failure = failures.find((failure) => failure.message === message);
    assert.equal(`${failure.file}:${failure.line}`, place);
    assert.deepEqual([...failure.details ?? [], ...failure.output ?? []], lines);
    assert.deepEqual(read(`\uFEFF${recorded(tool).replaceAll("\n", "\r\n")}`).failures, failures);
  });
}

Deno.test("a test that passed on a rerun is a warning", () => {
  const { counts, diagnostics: [warning] } = read(recorded("surefire"));
  assert.equal(counts.flaky, 1);
  assert.deepEqual([warning.code, warning.file, warning.line], ["flaky", "OddTest.java", 30]);
});

Deno.test("a file cut anywhere is an error", () => {
  const text = recorded("go").trimEnd();
  for (let end = 0; end < text.length; end++) assert.throws(() => read(text.slice(0, end)), /XML|empty/, `at ${end}`);
});

Deno.test("other text is an error that names the cause", () => {
  assert.throws(() => read("<coverage/>"), /root element is <coverage>/);
  assert.throws(() => read("60 passed"), /not well-formed XML, line 1/);
  assert.throws(() => read("<testsuites><testsuite>"), /cut short/);
});

Deno.test("entities are decoded once, in any number, and not in CDATA", () => {
  const body = `${"&lt;".repeat(200_000)}\n&amp;lt; &#x41;&#66;<![CDATA[&lt;]]>`;
  const [failure] = read(suite(`<testcase name="a"><failure>${body}</failure></testcase>`)).failures;
  assert.equal(failure.message, "<".repeat(200_000));
  assert.deepEqual(failure.details, ["&lt; AB&lt;"]);
});

Deno.test("declared entities are not expanded", () => {
  const doctype = '<!DOCTYPE testsuite [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>';
  const { failures } = read(doctype + suite('<testcase name="a"><failure message="&a;&b;"/></testcase>'));
  assert.equal(failures[0].message, "&a;&b;");
});

Deno.test("a fault that only totals or a status state is no pass", () => {
  const crashed = read('<testsuite name="shop" errors="1"><system-err>out of memory</system-err></testsuite>');
  assert.equal(crashed.counts.errors, 1);
  assert.deepEqual(crashed.failures[0].output, ["out of memory"]);
  assert.equal(read(suite('<testcase name="a" status="failed"/>')).counts.failed, 1);
});

Deno.test("a test with two failed checks counts once and shows both", () => {
  const checks = "<failure>cart.cc:4\nfirst</failure><failure>cart.cc:5\nsecond</failure>";
  const { counts, failures } = read(suite(`<testcase name="a">${checks}</testcase>`));
  assert.equal(counts.failed, 1);
  assert.deepEqual(failures.map(({ line, message }) => [line, message]), [[4, "first"], [5, "second"]]);
});

Deno.test("a message that the body lacks is kept, and so is a class's output", () => {
  const test = '<testcase name="a"><failure message="limit is 4">at the gate</failure></testcase>';
  const { failures } = read(suite(`${test}${test}<system-out>&#27;[31mlog&#27;[0m</system-out>`));
  assert.deepEqual([failures[0].message, failures[0].details], ["limit is 4", ["at the gate"]]);
  assert.deepEqual(failures.map(({ output }) => output), [["log"], undefined]);
});

Deno.test("captured output may mix text, CDATA and comments", () => {
  const output =
    "<system-out>a &lt; <![CDATA[&lt;</system-out><!--]]>\r\n<!-- <![CDATA[ -->b</system-out><system-err/>";
  const { failures } = read(suite(`<testcase name="a"><failure/>${output}</testcase>`));
  assert.deepEqual(failures[0].output, ["a < &lt;</system-out><!--", "b"]);
});

Deno.test("more tests than memory would hold are refused at once", () => {
  assert.throws(() => read(suite("<testcase/>".repeat(500_001))), /more than 500000 tests/);
});
