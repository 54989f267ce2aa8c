import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readError } from "../../adapters/js/error.ts";
import { reduce } from "../../src/mod.ts";

const recorded = (name) => readFileSync(new URL(`../../fixtures/${name}/output.log`, import.meta.url), "utf8");
const run = (text, root = "/project") => reduce({ text, command: "./check.sh", exitCode: 1, root });
const lines = (text) => text.split("\n");

Deno.test("an error keeps a table, a caret and a time of day in its message", () => {
  const { message, details, frames } = readError(
    lines("Error: bad input\n| a | b |\n  at 10:30:00\n1 + * 2\n    ^\n    at parse (src/a.js:3:1)"),
  );
  assert.equal(message, "Error: bad input");
  assert.deepEqual(details, ["| a | b |", "  at 10:30:00", "1 + * 2", "    ^"]);
  assert.deepEqual(frames, [{ file: "src/a.js", line: 3, name: "parse", library: false }]);
});

Deno.test("a frame inside a diff stays in the diff", () => {
  const diff = ["      at run (a.js:1:1)", "- b", "+ c"];
  const error = readError(["differs", "- Expected", "+ Received", ...diff, "", "    at t.js:9:1"]);
  assert.deepEqual(error.diff, diff);
  assert.deepEqual(error.frames.map(({ file }) => file), ["t.js"]);
});

Deno.test("values stay where a custom message hides them", () => {
  const text = "AssertionError [ERR_ASSERTION]: wrong size\n    at t.js:9:1 {\n  generatedMessage: false,\n" +
    "  code: 'ERR_ASSERTION',\n  actual: 1,\n  expected: 2,\n  operator: 'strictEqual'\n}";
  assert.deepEqual(readError(lines(text)).details, ["actual: 1", "expected: 2", "operator: 'strictEqual'"]);
  assert.deepEqual(readError(lines("case 1 of 2\n+ expected - actual\n\n-1\n+2")).diff, ["-1", "+2"]);
});

Deno.test("Windows paths and escaped URLs are places", () => {
  const { frames } = readError(
    lines("Error: x\n    at f (C:\\My Shop (old)\\a.js:1:2)\n    at async file:///C:/caf%C3%A9/b.mjs:3:4"),
  );
  assert.deepEqual(frames.map(({ file, line }) => `${file}:${line}`), ["C:\\My Shop (old)\\a.js:1", "C:/café/b.mjs:3"]);
});

Deno.test("jest on Windows", async () => {
  const text = recorded("jest/single-file").replace(/(test|src)\//g, "$1\\").replaceAll("✓", "√").replaceAll("✕", "×");
  const { reports: [report], text: shown } = await run(text, "C:\\shop");
  assert.deepEqual(report.failures.map(({ line }) => line), [13, 17, 14]);
  assert.match(shown, /^jest: /);
});

Deno.test("jest: a name with a line break, a project's name and process.exit", async () => {
  const { reports: [{ failures, diagnostics, unfinished }] } = await run(
    "FAIL web a.test.js\n  ● two\nlines\n\n    boom\n\n      at Object.<anonymous> (a.test.js:4:1)\n\n" +
      '  ●  process.exit called with "3"\n\n      at Object.<anonymous> (b.test.js:1:27)\n',
  );
  assert.deepEqual(failures.map(({ id, file, message }) => [id, file, message]), [[
    "|web| two\nlines",
    "a.test.js",
    "boom",
  ]]);
  assert.deepEqual(diagnostics.map(({ file, message }) => [file, message]), [[
    "b.test.js",
    'process.exit called with "3"',
  ]]);
  assert.ok(unfinished);
});

Deno.test("vitest: failures that arrive after the totals belong to their run", async () => {
  const text = recorded("vitest/agent");
  const [start, end] = [text.indexOf("⎯"), text.indexOf(" Test Files")];
  const { reports } = await run(text.slice(0, start) + text.slice(end) + text.slice(start, end));
  assert.deepEqual(reports, (await run(text)).reports);
});

Deno.test("vitest: what a suite's hook logged goes with its failure", async () => {
  const text = recorded("vitest/agent").replace("cart.test.js > cart > adds tax\nrate", "cart.test.js > cart\nrate");
  assert.deepEqual((await run(text)).reports[0].failures[0].output, ["rate is 0.19"]);
});

const RUNS = ["jest/distinct", "vitest/agent", "node-test/new-distinct", "node-test/tap-distinct", "mocha/distinct"]
  .concat("playwright/distinct", "bun-test/distinct", "deno-test/distinct");

for (const name of RUNS) {
  Deno.test(`${name}: two runs are two reports, and half a run has no totals`, async () => {
    const text = recorded(name);
    const { reports: [report] } = await run(text);
    assert.deepEqual((await run(text + text)).reports, [report, report]);
    const summary = text.search(
      /^.{0,12}(?:Test Suites:|Test Files|[#ℹ] tests|121 pass)|^ {2}3 failed|FAILED.{0,5} \|/m,
    );
    const { reports: [cut] } = await run(text.slice(0, text.lastIndexOf("\n", summary) + 1));
    assert.ok(cut.unfinished);
    assert.equal(cut.counts, undefined);
  });
}

Deno.test("other tools' ticks and lone lines like TAP's are left alone", async () => {
  const texts = [
    "Deploying\n  ✔ built\n  ✔ uploaded (45ms)\n  1) check the site\n  - done\n",
    "checking 2 hosts\nok 1 host answered\nretrying\nnot ok 7 hosts are down\n",
    "PASS lint\nFAIL deploy\nmigrate ... ok (3ms)\n",
  ];
  for (const text of texts) {
    const result = await run(text);
    assert.deepEqual([result.reports, result.text], [[], text]);
  }
});

Deno.test("values of different types are labelled, and dropped where the message has them", () => {
  const compare = (message, expected, received) =>
    readError([message, "", "- Expected:", expected, "", "+ Received:", received]).details;
  assert.deepEqual(compare("wrong id", '"1"', "1"), ['Expected: "1"', "Received: 1"]);
  assert.deepEqual(compare("expected 1 to be '1'", '"1"', "1"), []);
});

Deno.test("a require stack keeps the files that no frame shows", () => {
  const text = "Error: Cannot find module 'x'\nRequire stack:\n- /p/a.js\n- /p/b.js\n    at /p/a.js:1:1";
  assert.deepEqual(readError(lines(text)).details, ["Require stack:", "- /p/b.js"]);
});

Deno.test("cut values leave a message only where nothing else goes with them", () => {
  const shown = (message) => readError([message, "", "Expected: 1", "Received: 2"]).message;
  assert.equal(shown("expected { a: 1, …(2) } to deeply equal { Object (a, b) }"), "expected … to deeply equal …");
  for (
    const message of [
      "expected totals to be kept: expected [ …(3) ] to equal [ …(4) ]",
      "expected 'a long te…' to be one of [ 'a', 'b' ]",
      "expected { a: 1, …(2) } not to be { a: 1, …(2) }",
    ]
  ) assert.equal(shown(message), message);
});

Deno.test("other programs' ticks and verdicts are no test run", async () => {
  for (
    const text of ["✔ Built client (120.4ms)\n✖ deploy failed\n  quota exceeded\n", "PASS config.js\nFAIL deploy.ts\n"]
  ) {
    assert.deepEqual((await run(text)).reports, []);
  }
});

Deno.test("a syntax error is placed in the file that does not parse, not in the one that imports it", () => {
  const node = readError(
    lines("/app/b.js:3\nf(a {\n    ^\n\nSyntaxError: Unexpected token '{'\n    at Object.<anonymous> (/app/a.js:1:9)"),
  );
  assert.deepEqual([node.frames[0].file, node.frames[0].line, node.message], [
    "/app/b.js",
    3,
    "SyntaxError: Unexpected token '{'",
  ]);
  const esbuild = readError(lines('Error: Transform failed with 1 error:\n/app/b.ts:4:2: ERROR: Expected ")"'));
  assert.deepEqual([esbuild.file, esbuild.line], ["/app/b.ts", 4]);
});

Deno.test("a rule between two traces goes, and one in a message stays", () => {
  const { details } = readError(lines("Error: no\n----\nbody\n    at a (a.js:1:1)\n----\n    at b (b.js:2:1)"));
  assert.deepEqual(details, ["----", "body"]);
});

Deno.test("jest: a call of process.exit leads to the test that made it", async () => {
  const frames = ["lib/cli.js:9:3", "lib/cli.js:40:1", "test/cli.test.js:11:5"].map((at) => `      at f (${at})\n`);
  const [{ diagnostics }] = (await run(`  ●  process.exit called with "1"\n\n${frames.join("")}`)).reports;
  assert.deepEqual([diagnostics[0].line, diagnostics[0].details], [9, ["at … < test/cli.test.js:11"]]);
});

Deno.test("jest: beside a failure, each file's coverage is counted unless it was asked for", async () => {
  const table =
    "All files |      40 |      100 |   33.33 |    37.5 |\n cart.js  |      40 |      100 |   33.33 |    37.5 | 4-9\n";
  const text = recorded("jest/distinct").replace(/^Test Suites:/m, (totals) => table + totals);
  const shown = (await run(text)).text;
  assert.match(shown, /^All files .*\njest: .*1 coverage rows? omitted/);
  for (const command of ["jest --coverage", "npm test -- --coverage", "pnpm run test:cov"]) {
    assert.match((await reduce({ text, command, exitCode: 1 })).text, /cart\.js .* 4-9/);
  }
});

Deno.test("vitest 1 lists a failed test with its file, and its message is said once", async () => {
  const listed =
    " RUN  v1.6.1 /project\n\n ❯ a.test.ts  (2 tests | 1 failed) 9ms\n   ❯ a.test.ts > cart > adds\n     → no tax\n";
  const rest =
    "\n⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n\n FAIL  a.test.ts > cart > adds\nError: no tax\n ❯ a.test.ts:5:3\n\n⎯⎯⎯[1/1]⎯\n\n" +
    " Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)\n";
  assert.equal((await run(listed + rest)).text.match(/no tax/g).length, 1);
  const [{ failures }] = (await run(listed)).reports;
  assert.deepEqual(failures.map(({ id, testFile, message }) => [id, testFile, message]), [[
    "cart > adds",
    "a.test.ts",
    "no tax",
  ]]);
});

Deno.test("behind a pnpm -r that drops blank lines, each runner has the same counts and failures", async () => {
  const gist = ({ reports }) =>
    reports.map(({ counts, failures }) => [counts, failures.map(({ id, line }) => [id, line])]);
  for (const tool of ["jest", "vitest", "mocha", "bun-test", "deno-test"]) {
    const text = recorded(`${tool}/distinct`);
    const prefixed = lines(text).filter(Boolean).map((line) => `. test: ${line}\n`).join("");
    assert.deepEqual(gist(await run(`. test$ check\n${prefixed}. test: Failed\n`)), gist(await run(text)), tool);
  }
});

Deno.test("jest: suites without a total leave none unrun", async () => {
  const [{ counts }] = (await run("Test Suites: 2 passed\nTests:       5 passed, 5 total\nTime:        1 s\n")).reports;
  assert.deepEqual([counts.passed, counts["suites not run"]], [5, 0]);
});

Deno.test("prove's words on a file stay where no test says why it failed", async () => {
  const { text } = await reduce({
    text: "1..3\nok 1\nok 2\n" + "t/cart.t ........ ok\n".repeat(20) +
      "t/tax.t ......... \nDubious, test returned 1 (wstat 256, 0x100)\n" +
      "Failed 1/5 subtests \nFiles=21, Tests=45,  1 wallclock secs\nResult: FAIL\n",
    exitCode: 1,
  });
  assert.match(text, /t\/tax.t \.+ ?\nDubious, .*\nFailed 1\/5 subtests/);
});

Deno.test("each package's report stands under its own title", async () => {
  for (const name of ["vitest/pass", "mocha/pass", "node-test/new-pass", "playwright/pass", "tsc/one-cause"]) {
    const script = (title) => `\n> @shop/${title}@1.0.0 check\n> run-check\n\n${recorded(name)}`;
    const command = "npm run check --workspaces";
    const { text } = await reduce({ text: script("api") + script("web"), command, exitCode: 1, root: "/project" });
    assert.match(text, /^> @shop\/api.*\n\w+: [^]*^> @shop\/web.*\n\w+_2: /m, `${name}\n${text}`);
  }
});

Deno.test("a task's report names its package, also where it passed", async () => {
  const task = (name) => lines(recorded("vitest/pass").trimEnd()).map((line) => `${name}:test: ${line}\n`).join("");
  const { text } = await run(task("api") + task("web"));
  assert.match(text, /^vitest: .* passed \(api:test\)"\nvitest_2: .* passed \(web:test\)"$/m);
});

Deno.test("jest: a first file is found behind a print without a line break", async () => {
  const { text } = await run(recorded("jest/no-line-break").replace(/^[^]*?(?=printing)/, ""));
  assert.match(text, /^printing\.\.\.\njest: "1 failed, 1 passed"\n.*\n.*cart\.test\.js:9/);
});

Deno.test("the error in a page of Express that a test quotes is the cause", () => {
  const stack = "TypeError: no &#39;user&#39;<br> &nbsp; &nbsp;at show (/project/app.js:6:11)";
  const page = ['<html lang="en">', "<head>", '<meta charset="utf-8">', "<title>Error</title>", "</head>", "<body>"]
    .concat(`<pre>${stack}</pre>`, "</body>").map((line) => `  '${line}\\n' +`);
  const opening = "Error: expected body '<!DOCTYPE html>\\n' +";
  const error = readError([opening, ...page, "  '</html>\\n' to match /Ann/", "    at t.js:9:1"]);
  assert.equal(error.message, "Error: expected body '<!DOCTYPE html>…' to match /Ann/");
  assert.deepEqual(error.causes.map(({ message, frames }) => [message, frames[0].line]), [["TypeError: no 'user'", 6]]);
});

Deno.test("jest: a failed file is named where the output ends before its failures", async () => {
  const log = "  ● Console\n\n    console.log\n      hello\n\n      at log (b.test.js:2:9)\n";
  const { reports: [{ failures }] } = await run(`PASS a.test.js\nFAIL b.test.js\n${log}`);
  assert.deepEqual(failures.map(({ file, message }) => [file, message]), [["b.test.js", "failed"]]);
});

Deno.test("jest: files that failed to run are counted apart from those with failed tests", async () => {
  const failed = (file, name) => `FAIL ${file}\n  ● ${name}\n\n    boom\n\n      at f (${file}:4:1)\n\n`;
  const { text } = await run(
    failed("a.test.js", "Test suite failed to run") + failed("b.test.js", "adds") +
      "Test Suites: 2 failed, 2 total\nTests:       1 failed, 1 total\nSnapshots:   0 total\nTime:        1 s\n",
  );
  assert.match(text, /^jest: "1 failed, 1 suite failed to run"$/m);
});

Deno.test("vitest: a run that is cut short names its failed tests with their project, and a file that did not load", async () => {
  const { reports: [{ failures }] } = await run(
    " RUN  v4.1.0 /project\n\n ❯ |web| a.test.js (2 tests | 1 failed) 9ms\n     ✓ sums 1ms\n     × adds 5ms\n" +
      " ❯ |web| b.test.js (0 test)\n",
  );
  assert.deepEqual(failures.map(({ id, file }) => [id, file]), [["|web| adds", "a.test.js"], ["", "b.test.js"]]);
});

Deno.test("a statement whose start is not quoted is marked", () => {
  const excerpt = ["     8|       2,", "     9|     )", "    10|   ).toBe(3)", "      |     ^"];
  const { statement } = readError(["AssertionError: expected 2 to be 3", " ❯ a.test.js:10:5", ...excerpt]);
  assert.deepEqual(statement, ["… 2,", "  )", ").toBe(3)"]);
});

Deno.test("a diff of zero says nothing more than a message with +0", () => {
  const { diff } = readError(lines("AssertionError: expected 5 to be +0\n\n- Expected\n+ Received\n\n- 0\n+ 5"));
  assert.equal(diff, undefined);
});

Deno.test("vitest: a message that one log repeats is said once, with its count", async () => {
  const log = (test, count) => `stderr | a.test.js > ${test}\n${"No handler for /a\n\nAdd one.\n".repeat(count)}\n`;
  const { reports: [{ failures, diagnostics }] } = await run(
    ` RUN  v3.2.4 /project\n\n${log("polls", 3)}${log("waits", 4)}${log("retries", 2)}` +
      "stderr | a.test.js > waits\nrow\n1\nrow\n2\n\n" +
      "⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯\n\n FAIL  a.test.js > polls\nError: boom\n ❯ a.test.js:4:1\n\n⎯⎯⎯⎯⎯⎯⎯[1/1]⎯\n\n" +
      " Test Files  1 failed (1)\n      Tests  1 failed | 2 passed (3)\n",
  );
  assert.deepEqual(failures[0].output, ["No handler for /a (×3)", "Add one."]);
  assert.deepEqual(diagnostics.map(({ message, details }) => [message, ...details]), [
    ["No handler for /a (×6)", "Add one."],
    ["row", "1", "row", "2"],
  ]);
});

Deno.test("a mock that was never called has no heading for its calls", () => {
  const { details } = readError(
    lines('AssertionError: expected "spy" to be called with arguments: [ 1 ]\n\nReceived: \n\n\n\nNumber of calls: 0'),
  );
  assert.deepEqual(details, ["Number of calls: 0"]);
});

Deno.test("the error that doesNotReject met is the cause", () => {
  const { message, details, causes } = readError(lines(
    'AssertionError [ERR_ASSERTION]: Got unwanted rejection.\nActual message: "no stock"\n    at t.js:9:1 {\n' +
      "  generatedMessage: false,\n  code: 'ERR_ASSERTION',\n  actual: RangeError: no stock\n" +
      "      at take (src/a.js:3:1),\n  expected: undefined,\n  operator: 'doesNotReject'\n}",
  ));
  assert.deepEqual([message, details], ["Got unwanted rejection.", []]);
  assert.deepEqual(causes.map(({ message, frames }) => [message, frames[0].file, frames[0].line]), [
    ["RangeError: no stock", "src/a.js", 3],
  ]);
});

Deno.test("a type error of ts-jest keeps the statement that it underlines", async () => {
  const { text } = await run(
    "FAIL test/cart.test.ts\n  ● Test suite failed to run\n\n" +
      "    src/cart.ts:12:3 - error TS2722: Cannot invoke an object which is possibly 'undefined'.\n\n" +
      "    12   onAdd(item);\n         ~~~~~\n\n" +
      "Test Suites: 1 failed, 1 total\nTests:       0 total\nSnapshots:   0 total\nTime:        1 s\n",
  );
  assert.match(text, /"src\/cart\.ts:12".*TS2722.*\n# > onAdd\(item\);?$/m);
});

Deno.test("a short value of several lines stays in the sentence that says what was expected of it", () => {
  const read = (...body) => readError(["AssertionError: expected Object {", ...body]);
  const { message, details } = read("  statusCode: 500", "} to have key total", "\tmissing keys: total");
  assert.equal(message, "expected Object { statusCode: 500 } to have key total");
  assert.deepEqual(details, ["missing keys: total"]);
  assert.equal(read(`  body: '${"x".repeat(300)}'`, "} to have key total").message, "expected Object {");
});

Deno.test("a syntax error in an installed package names its file", () => {
  const read = (place) =>
    readError([place, "import a from 'a';", "^^^^^^", "", "SyntaxError: no import", "    at new Script (node:vm:1:7)"]);
  assert.deepEqual(read("/p/node_modules/rates/main.mjs:1").details, ["in /p/node_modules/rates/main.mjs:1"]);
  assert.deepEqual(read("<anonymous_script>:1").details, []);
});

Deno.test("AVA 3: a failure is said once, with its logs and the error that it threw", async () => {
  const logs = "    ℹ rate 7\n      zone EU\n";
  const { text } = await reduce({
    command: "ava",
    exitCode: 1,
    text: `\n  ✖ adds tax Error thrown in test\n${logs}  ✔ is empty\n  ✖ No tests found in other.js\n  ─\n\n` +
      `  adds tax\n\n${logs}\n  test.js:2\n\n   2: addTax(cart)\n\n  Error thrown in test:\n\n` +
      "  RangeError {\n    code: 'E_RATE',\n    message: 'no rate',\n  }\n\n  › test.js:2:1\n\n  ─\n\n  1 test failed\n",
  });
  assert.match(text, /"test\.js:2",adds tax,"RangeError: no rate"\n# > addTax\(cart\)\n# code: 'E_RATE'/);
  assert.deepEqual(text.match(/adds tax|rate 7|zone EU/g), ["adds tax", "rate 7", "zone EU"]);
  assert.match(text, /✖ No tests found in other\.js/);
});

/** The one failure of a run of Node's, from the fields that follow its error's name. */
async function failedAssertion(message, fields) {
  const yaml =
    `duration_ms: 1\nlocation: '/project/a.test.js:3:1'\nfailureType: 'testCodeFailure'\nerror: '${message}'\n` +
    `code: 'ERR_ASSERTION'\nname: 'AssertionError'\n${fields}\nstack: |-\n  /project/a.test.js:9:3`;
  const { reports: [{ failures }] } = await run(
    `TAP version 13\n# Subtest: opens\nnot ok 1 - opens\n  ---\n${yaml.replace(/^/gm, "  ")}\n  ...\n1..1\n`,
  );
  return failures[0];
}

const MET_ERROR = "actual:\n  status: 423\nerror: 'jammed'\ncode: 'E_DOOR'\nname: 'TypeError'\n" +
  "stack: |-\n  open (/project/door.js:2:9)\n  Test.run (node:internal/test_runner/test:7:2)";

Deno.test("node's TAP: the stack of a compared error is not the failure's place", async () => {
  for (const operator of ["ifError", "strictEqual", "throws", "rejects", "doesNotThrow"]) {
    const { frames } = await failedAssertion("wrong", `${MET_ERROR}\noperator: '${operator}'`);
    assert.deepEqual(frames.map(({ line }) => line), [9], operator);
  }
});

Deno.test("node's TAP: the error that an assertion met is its cause", async () => {
  for (const operator of ["throws", "rejects", "doesNotThrow", "doesNotReject"]) {
    const { causes: [cause] } = await failedAssertion("wrong", `${MET_ERROR}\noperator: '${operator}'`);
    assert.equal(cause.message, "TypeError: jammed");
    assert.deepEqual(cause.details, ["code: 'E_DOOR'", "status: 423"]);
    assert.deepEqual(cause.frames.map(({ name }) => name), ["open"]);
  }
});

Deno.test("node's TAP: an expected error does not swallow the actual value", async () => {
  const fields = "expected:\nerror: 'locked'\nstack: |-\n  /project/a.test.js:4:1\nactual: 5\noperator: 'strictEqual'";
  const { frames, details } = await failedAssertion("wrong", fields);
  assert.deepEqual(frames.map(({ line }) => line), [9]);
  assert.deepEqual(details.filter((text) => /^\S/.test(text)), [
    "expected: Error: locked",
    "actual: 5",
    "operator: 'strictEqual'",
  ]);
});

Deno.test("an assigned cause is a cause if it is an error", () => {
  const printed = (cause) => readError(lines(`Error: shut\n    at a.js:9:1 {\n  cause: ${cause},\n  status: 500\n}`));
  const { details, causes } = printed("TypeError: jammed\n      at open (door.js:2:9) {\n    code: 'E_DOOR'\n  }");
  assert.deepEqual(details, ["status: 500"]);
  assert.deepEqual(causes.map(({ message, details }) => [message, ...details]), [[
    "TypeError: jammed",
    "code: 'E_DOOR'",
  ]]);
  assert.deepEqual(printed("'rust'").details, ["cause: 'rust'", "status: 500"]);
});

Deno.test("vitest: each count of snapshots keeps its heading and its names", async () => {
  const summary = ["1 written", "1 failed", "1 obsolete", "↳ cart.test.js", "  · prints a bill 1"];
  const log = ` RUN  v4.1.0 /project\n\n  Snapshots  ${summary.join(`\n${" ".repeat(13)}`)}\n\n` +
    " Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)\n";
  const { reports: [{ diagnostics }] } = await run(log);
  assert.deepEqual(diagnostics.map(({ message, details }) => [message, details]), [
    ["Snapshots 1 written", undefined],
    ["Snapshots 1 obsolete", ["↳ cart.test.js", "· prints a bill 1"]],
  ]);
});
