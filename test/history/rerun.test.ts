import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decode } from "@toon-format/toon";
import { pytestLog } from "../../scripts/sample-output.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

const failure = (name, line = 3) => [`test_${name}`, line, `KeyError: ${name}`];

/** Runs one and the same command, which this time prints `log`. */
async function replay(box, log, exit, options) {
  box.tool("check", `cat ${box.write("log", log)}; exit ${exit}`);
  return (await box.cartoon(["check"], options)).stdout;
}

const tsc = (errors) =>
  errors.map(([file, line, name]) => `${file}(${line},1): error TS2304: Cannot find name '${name}'.\n`).join("");
const old = Array.from({ length: 40 }, (_, index) => ["old.ts", index + 1, "legacy"]);

sandboxTest("a rerun says what was fixed, puts new failures first, and stays complete", async (box) => {
  assert.doesNotMatch(await replay(box, pytestLog([failure("a"), failure("b", 9)]), 1), /rerun/);
  const second = await replay(box, pytestLog([failure("b", 12), failure("c", 20)]), 1);
  assert.match(second, /test_c[^]*test_b[^]*\nrerun: 1 fixed, 1 new, 1 still failing\n/);
  assert.equal(decode(second, { strict: true }).failures.length, 2);
  assert.equal((await box.cartoon(["last"])).stdout, second);

  const ids = (groups) => ["fixed", "new", "still"].map((group) => groups[group].map(({ id }) => id));
  assert.deepEqual(ids(decode((await box.cartoon(["diff"])).stdout)), [["test_a"], ["test_c"], ["test_b"]]);
  assert.deepEqual(ids(decode((await box.cartoon(["diff", "2", "1"])).stdout)), [["test_c"], ["test_a"], ["test_b"]]);

  assert.doesNotMatch(await replay(box, pytestLog([failure("b")]), 1, { cwd: box.home }), /rerun/);
  assert.match(await replay(box, pytestLog([], 42), 0), /rerun: 2 fixed, 0 new, 0 still failing/);
  assert.doesNotMatch(await replay(box, pytestLog(), 0), /rerun/);
});

sandboxTest("a failure that a shorter run did not reach is not called fixed", async (box) => {
  await replay(box, pytestLog([failure("a"), failure("b", 9)]), 1);
  assert.match(
    await replay(box, pytestLog([failure("a")], 20), 1),
    /rerun: 0 fixed, 0 new, 1 still failing, 1 not rerun/,
  );
});

sandboxTest("a new failure is the last to be cut", async (box) => {
  const many = Array.from({ length: 400 }, (_, index) => [`test_${index}`, index + 1, `assert ${index} == 0`]);
  await replay(box, pytestLog(many), 1);
  const report = await replay(box, pytestLog([...many, failure("fresh", 999)]), 1);
  assert.match(report, /test_fresh[^]*# … \d+ more failures/);
  assert.ok(report.length <= 9000);
});

sandboxTest("a diagnostic that only moved is the same one", async (box) => {
  await replay(box, tsc(old), 2);
  const moved = old.map(([file, line, name]) => [file, line + 100, name]);
  assert.match(
    await replay(box, tsc([...moved, ["new.ts", 1, "fresh"]]), 2),
    /:\n.*fresh[^]*rerun: 0 fixed, 1 new, 40 still/,
  );
});

sandboxTest("without an earlier run, the files changed last come first", async (box) => {
  await box.sh("touch -d yesterday old.ts; touch new.ts");
  assert.match(await replay(box, tsc([...old, ["new.ts", 1, "fresh"]]), 2), /:\n {2}"new\.ts:1"/);
});

sandboxTest("last shows one failure uncut, and diff still compares files", async (box) => {
  const long = Array.from({ length: 200 }, (_, index) => `detail ${index}`).join("\n");
  assert.doesNotMatch(
    await replay(box, pytestLog([["test_long", 3, `ValueError: bad\n${long}`], failure("b", 9)]), 1),
    /detail 100/,
  );
  const { stdout } = await box.cartoon(["last", "test_long"]);
  assert.equal(stdout.match(/detail \d+/g).length, 200);
  assert.doesNotMatch(stdout, /test_b/);
  assert.match((await box.cartoon(["last", "test_lnog"])).stderr, /did you mean test_long/);

  const files = await box.cartoon(["diff", box.write("a.txt", "a\n"), box.write("b.txt", "b\n")]);
  assert.deepEqual([files.stdout, files.status], ["1c1\n< a\n---\n> b\n", 1]);
});

sandboxTest("last finds a name in the newest run of this folder that has it", async (box) => {
  await replay(box, pytestLog([failure("a", 3)]), 1);
  await replay(box, pytestLog([failure("a", 7)]), 1);
  await replay(box, tsc(old), 2);
  await replay(box, pytestLog([failure("a", 9), failure("far")]), 1, { cwd: box.home });
  assert.match((await box.cartoon(["last", "test_a"])).stdout, /:7",test_a[^]*cartoon logs 2\n$/);
  assert.match((await box.cartoon(["last", "test_far"])).stderr, /no run in .* has a failure named test_far/);
});

sandboxTest("Go packages that do not build are neither tests nor findings of a rerun", async (box) => {
  const errors = Array.from({ length: 12 }, (_, at) => `a/a.go:${at + 1}:2: undefined: total\n`).join("");
  const log = `# shop/a\n${errors}FAIL\tshop/a [build failed]\nFAIL\tshop/b [build failed]\nFAIL\n`;
  await replay(box, log, 1);
  assert.match(
    await replay(box, log, 1),
    /\ngo_test: "shop\/a shop\/b \[build failed\]"\nrerun: 0 fixed, 0 new, 12 still failing\n/,
  );
});

sandboxTest("a run behind a filter is a rerun of the plain command", async (box) => {
  await replay(box, pytestLog([failure("a")]), 1);
  box.tool("check", `cat ${box.write("log", pytestLog([], 41))}`);
  assert.match((await box.cartoon(["-c", "check 2>&1 | tail -20"])).stdout, /^rerun: 1 fixed, 0 new/m);
});

sandboxTest("a run that has its failures on stderr and its totals in the pipe is one run", async (box) => {
  const lines = readFileSync(new URL("../../fixtures/vitest/distinct/output.log", import.meta.url), "utf8").split(/^/m);
  const [from, to] = ["Failed Tests", "Test Files"].map((text) => lines.findIndex((line) => line.includes(text)));
  const stdout = box.write("stdout", lines.toSpliced(from, to - from).join(""));
  box.tool("check", `cat ${box.write("stderr", lines.slice(from, to).join(""))} >&2; cat ${stdout}; exit 1`);
  for (const rerun of [undefined, "rerun: 0 fixed, 0 new, 3 still failing"]) {
    const { stdout: text } = await box.cartoon(["-c", "check | tail -3"]);
    assert.deepEqual(text.match(/^vitest.*/gm), [
      'vitest: "3 failed, 121 passed, 1 skipped, 1 todo, 1 log line hidden"',
    ]);
    assert.match(text, /expected 5294 to be 5295[^]*isolate: false.*\n+exit: 1\n/);
    assert.equal(/^rerun.*/m.exec(text)?.[0], rerun);
  }
});

sandboxTest("a rerun names the run that it is compared with, where the tool has run in between", async (box) => {
  await replay(box, pytestLog([failure("a")]), 1);
  await box.cartoon(["check", "--only", "a"]);
  assert.match(await replay(box, pytestLog([], 41), 0), /^rerun: 1 fixed, 0 new, 0 still failing since run 1$/m);
});
