import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sideFile as jest } from "../../adapters/js-test/jest.ts";
import { sideFile as vitest } from "../../adapters/js-test/vitest.ts";

function call(command, files = {}, env = {}) {
  return { args: command.split(" "), env, readConfig: (name) => name in files ? [files[name]] : [] };
}

Deno.test("jest's processor hands the results on, and writes what the reader needs", () => {
  const folder = mkdtempSync(join(tmpdir(), "jest-"));
  const args = jest.inject(call("cart", { "jest.config.js": 'module.exports = { preset: "ts-jest" };' }), folder);
  assert.deepEqual(args, ["cart", `--testResultsProcessor=${folder}/processor.cjs`]);
  const failureMessages = ["\x1b[31mError: boom\x1b[39m\n    at f (/project/a.js:3:1)"];
  const failed = { ancestorTitles: ["cart"], title: "adds", status: "failed", failureMessages };
  failed.failureDetails = [failed];
  const results = {
    numFailedTests: 1,
    numPassedTests: 2,
    numPendingTests: 0,
    testResults: [
      { testFilePath: "a.test.js", failureMessage: "…", testResults: [failed] },
      {
        testFilePath: "b.test.js",
        testExecError: {},
        failureMessage: "  ● Test suite failed to run\n\n    no module",
        testResults: [],
      },
    ],
  };
  assert.equal(createRequire(import.meta.url)(`${folder}/processor.cjs`)(results), results);
  const { counts, failures } = jest.read(readFileSync(`${folder}/jest.json`, "utf8"));
  rmSync(folder, { recursive: true });
  assert.deepEqual(counts, { failed: 1, "failed files": 1, passed: 2, skipped: 0, todo: 0 });
  assert.deepEqual(failures.map(({ id, testFile, message, frames }) => [id, testFile, message, frames[0]?.line]), [
    ["cart > adds", "a.test.js", "Error: boom", 3],
    ["", "b.test.js", "no module", undefined],
  ]);
  assert.throws(() => jest.read("{}"), /not Jest's JSON/);
});

Deno.test("jest gets no side file where the user may have a processor", () => {
  const calls = [
    ...["--json", "--testResultsProcessor=x", "-c other.js", "--watchAll", "-- cart"].map((args) => call(args)),
    call("cart", { "package.json": '{ "jest": { "testResultsProcessor": "jest-junit" } }' }),
    call("cart", { "jest.config.js": 'module.exports = require("../base.js");' }),
    call("cart", { "jest.config.ts": 'export default { preset: "company" };' }),
  ];
  for (const refused of calls) assert.equal(jest.inject(refused, "/nowhere"), undefined);
});

Deno.test("vitest keeps the reporter that it would have chosen", () => {
  const version = (number) => ({ "node_modules/vitest/package.json": `{ "version": "${number}" }` });
  const reporters = (...args) =>
    vitest.inject(call(...args), "/side")?.flatMap((arg) => /^--reporter=(.*)/.exec(arg)?.[1] ?? []);
  const agent = { CLAUDECODE: "1" };
  assert.deepEqual(reporters("run"), ["default", "json"]);
  assert.deepEqual(reporters("run --reporter=dot", {}, agent), ["dot", "json"]);
  assert.deepEqual(reporters("run", version("4.1.0"), agent), ["agent", "json"]);
  assert.deepEqual(reporters("run", version("4.0.9"), agent), ["default", "json"]);
  assert.equal(reporters("run", {}, agent), undefined);
  assert.equal(reporters("run", version("5.0.0"), { CURSOR_AGENT: "1" }), undefined);
  assert.equal(reporters("run", {}, { GITHUB_ACTIONS: "true" }), undefined);
  for (const config of ['export default { test: { reporters: ["dot"] } }', 'import base from "./base.ts";']) {
    assert.equal(reporters("run", { "vitest.config.ts": config }), undefined);
  }
  for (const args of ["cart", "run --reporter json", "run --outputFile.junit=a.xml", "run -c other.ts"]) {
    assert.equal(reporters(args), undefined);
  }
});
