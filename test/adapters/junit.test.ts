import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { readJunit } from "../../adapters/junit/read-junit.ts";
import { readJunitFiles } from "../../src/run/side-files/read-junit-files.ts";
import { normalize } from "../../src/report/normalize.ts";

const recorded = (tool) =>
  readFileSync(new URL(`../../fixtures/junit/${tool}.${tool === "vstest" ? "trx" : "xml"}`, import.meta.url), "utf8");
const read = (text) => normalize(readJunit(text, "junit"), "/project");
const suite = (body) => `<testsuite name="shop">${body}</testsuite>`;

/** Files that the tools wrote: failed, errors, passed and skipped, then one failure's place, message and other lines. */
// deno-fmt-ignore
const TOOLS = {
  pytest: [[2, 1, 1, 1], "test_cart.py:12", "assert 5293 == 5294", ["where 5293 = sum([5000, 293])", "rate table: 19 percent"]],
  jest: [[2, 0, 1, 0], "cart.test.js:2", "expect(received).toBe(expected)", ["Expected: 5294", "Received: 5293"]],
  bun: [[2, 0, 1, 0], "cart.test.js:2", "expect(received).toBe(expected)", ["Expected: 5294", "Received: 5293"]],
  node: [[1, 0, 1, 0], "n.mjs:4", "Expected values to be strictly equal:", ["5293 !== 5294"]],
  go: [[1, 0, 1, 0], "cart_test.go:8", "got 5293, want 5294", ["cart_test.go:7: rate table: 19 percent"]],
  nextest: [[1, 0, 1, 0], "src/lib.rs:4", "assertion `left == right` failed", ["left: 5293", "right: 5294", "rate table: 19 percent"]],
  ctest: [[1, 1, 1, 1], "undefined:undefined", "failure", ["got 5293, want 5294"]],
  phpunit: [[3, 2, 1, 1], "tests/CartTest.php:8", "Failed asserting that 5293 is identical to 5294.", ["rate table: 19 percent"]],
  rspec: [[2, 0, 0, 0], "spec/cart_spec.rb:6", "expected: 5294", ["got: 5293"]],
  vstest: [[2, 0, 1, 1], "CartTests.cs:8", "Values differ", ["Expected: 5294", "Actual:   5293", "rate table: 19 percent"]],
  nunit2: [[2, 0, 1, 1], "undefined:undefined", "Expected: 5294", ["But was:  5293"]],
  surefire: [[0, 1, 0, 0], "OddTest.java:14", "java.util.concurrent.TimeoutException: waits() timed out after 50 milliseconds", ["Suppressed: java.lang.InterruptedException: sleep interrupted"]],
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

const rows = ({ failures }) => failures.map(({ id, file, line, message }) => [id, file, line, message]);

/** Reads a folder with these files. */
function readFolder(files) {
  const path = mkdtempSync(`${tmpdir()}/junit-`);
  for (const [name, content] of Object.entries(files)) writeFileSync(`${path}/${name}`, content);
  const notices = [];
  const [report] = readJunitFiles({ path, since: 0 }, notices);
  rmSync(path, { recursive: true });
  return { ...report, notices };
}

Deno.test("the attributes of a fault and of its suite give its place and its type", () => {
  const cases = '<testcase classname="Till" name="opens"><error type="db.Timeout" message="500" line="9"/></testcase>' +
    '<testcase classname="Till" name="shuts"><failure type="AssertionError" message="ajar" file="lid.c" line="4"/></testcase>';
  assert.deepEqual(rows(read(`<testsuite file="till.c">${cases}</testsuite>`)), [
    ["Till.opens", "till.c", 9, "db.Timeout: 500"],
    ["Till.shuts", "lid.c", 4, "ajar"],
  ]);
});

Deno.test("a test to do is no failure, and a result may be an attribute", () => {
  const cases = '<testcase name="a"><skipped type="todo"/><failure message="soon"/></testcase>' +
    '<testcase name="b" status="run" result="skipped"/><testcase name="c" result="completed"/>';
  const { counts, failures } = read(`<testsuite failures="1">${cases}</testsuite>`);
  assert.deepEqual([counts, failures], [{ failed: 0, errors: 0, passed: 1, skipped: 1, todo: 1 }, []]);
});

Deno.test("namesakes are told apart by their suite, their host or their file", () => {
  const run = (attributes, body = "") =>
    `<testsuite ${attributes}><testcase classname="Till" name="opens">${body}</testcase></testsuite>`;
  const failure = '<failure message="stuck"/>';
  const id = (a, b) => read(`<testsuites>${run(a)}${run(b, failure)}</testsuites>`).failures[0].id;
  assert.equal(id('name="linux"', 'name="mac"'), "mac > Till.opens");
  assert.equal(id('name="ui" hostname="a"', 'name="ui" hostname="webkit"'), "webkit > Till.opens");
  assert.equal(
    readFolder({ "3.12.xml": run(""), "3.13.xml": run("", failure) }).failures[0].id,
    "3.13.xml > Till.opens",
  );
});

Deno.test("a file is read in the encoding that it declares, unless it is plainly UTF-8", () => {
  const file = (encoding, bytes) =>
    Buffer.concat([
      `<?xml version="1.0" encoding="${encoding}"?><testsuite><testcase name="a"><failure message="`,
      bytes,
      '"/></testcase></testsuite>',
    ].map((part) => Buffer.from(part)));
  const { failures, notices } = readFolder({
    "a.xml": file("windows-1252", [0x80, 0xe9]),
    "b.xml": file("Shift_JIS", [0x89, 0x7e]),
    "c.xml": file("ISO-8859-1", "é"),
    "d.xml": file("runes", [0xff]),
  });
  assert.deepEqual(failures.map(({ message }) => message), ["€é", "円", "é"]);
  assert.match(notices.join(), /d\.xml was ignored: .*runes/);
});

Deno.test("NUnit 3: a fixture's set-up places its tests, and its tear-down is a fault of its own", () => {
  const fault = (message, line) =>
    `<failure><message>${message}</message>${
      line ? `<stack-trace>at Shop.Till.Hook() in /project/Till.cs:line ${line}</stack-trace>` : ""
    }</failure>`;
  const report = read(`<test-run><test-suite type="Assembly" fullname="/out/Shop.dll" site="Child">${fault("children")}
    <test-suite fullname="Shop.A" result="Failed" site="SetUp">${fault("no db", 5)}
      <test-case fullname="Shop.A.Opens" result="Failed" site="Parent">${fault("OneTimeSetUp: no db")}</test-case>
    </test-suite>
    <test-suite fullname="Shop.B" result="Failed" site="TearDown">${fault("still open", 8)}
      <test-case fullname="Shop.B.Shuts" result="Passed"/><test-case fullname="Shop.B.Later" result="Skipped"/>
    </test-suite></test-suite></test-run>`);
  assert.deepEqual(report.counts, { failed: 1, errors: 1, passed: 1, skipped: 1 });
  assert.deepEqual(rows(report), [["Shop.A.Opens", "Till.cs", 5, "OneTimeSetUp: no db"], [
    "Shop.B",
    "Till.cs",
    8,
    "still open",
  ]]);
});

Deno.test("xUnit.net: a test that fails under one target framework names it", () => {
  const assembly = (framework, test) =>
    `<assembly name="/out/${framework}/Shop.dll"><errors/><collection><test name="Shop.Till.Opens" ${test}</test></collection></assembly>`;
  const failed = 'result="Fail"><failure exception-type="System.IO.IOException"><message>locked</message>' +
    "<stack-trace>   bei Shop.Till.Opens() in /project/Till.cs:Zeile 7.</stack-trace></failure>";
  const report = read(`<assemblies>${assembly("net8.0", 'result="Pass">')}${assembly("net48", failed)}</assemblies>`);
  assert.deepEqual(rows(report), [["Shop (net48) > Shop.Till.Opens", "Till.cs", 7, "System.IO.IOException: locked"]]);
});

Deno.test("a trace that stands in the message attribute is read as one", () => {
  const trace = 'Traceback (most recent call last):&#10;  File "t.py", line 8, in test&#10;    go()&#10;KeyError: 1';
  const [{ file, line, message }] =
    read(suite(`<testcase name="test"><failure message='${trace}'/></testcase>`)).failures;
  assert.deepEqual([file, line, message], ["t.py", 8, "KeyError: 1"]);
});
