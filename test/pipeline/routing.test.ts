import assert from "node:assert/strict";
import { ADAPTERS } from "../../adapters/mod.ts";
import { pytestLog } from "../../scripts/sample-output.ts";
import { reduce } from "../../src/mod.ts";
import { readInChunks } from "../helpers/pipeline.ts";

Deno.test("another container's line inside a failure stays that container's", async () => {
  const lines = pytestLog([["test_a", 3, "assert 1 == 2"]]).trimEnd().split("\n").map((line) => `tests-1  | ${line}\n`);
  lines.splice(lines.findIndex((line) => line.includes("check()")), 0, "db-1     |     too many connections\n");
  const { text, reports } = await reduce({ text: lines.join(""), exitCode: 1 });
  assert.ok(text.startsWith("db-1     |     too many connections\npytest: "), text);
  assert.doesNotMatch(JSON.stringify(reports), /connections/);
});

Deno.test("a very long value inside a failure keeps the place where it differs", async () => {
  const [left, right] = ["apple", "pear"].map((word) => `${"x".repeat(90_000)} ${word} ${"y".repeat(90_000)}`);
  const log = pytestLog([["test_a", 3, `AssertionError: differs\n- ${left}\n+ ${right}`]]);
  assert.match(
    (await reduce({ text: log, exitCode: 1, pointer: "cartoon logs 1" })).text,
    /^pytest: [^]*apple[^]*pear/,
  );
});

Deno.test("a task that was killed in mid-run gets its report, in its folder", async () => {
  const { reports } = await reduce({
    text:
      "a test$ vitest\nb test$ ./check\na test:  RUN  v5.1.2 /a\na test:  ✓ x.test.js (2 tests) 1ms\nb test: fine\n",
  });
  assert.deepEqual(reports.map(({ tool, unfinished }) => [tool, unfinished]), [["vitest", true]]);
});

Deno.test("an adapter's fault costs only its own report, and its lines come back", async () => {
  const read = ({ text }) => {
    if (text.endsWith("third")) throw new Error("broken");
    return true;
  };
  const faulty = {
    name: "faulty",
    commands: [],
    cues: ["\nown: "],
    load: () => Promise.resolve({ createReader: () => ({ state: "idle", read, finish() {} }) }),
  };
  const missing = { ...faulty, name: "missing", load: () => Promise.reject(new Error("not there")) };
  const own = "own: first\nown: second\nown: third\nown: fourth\n";
  const { text, reading } = await readInChunks(own + pytestLog([["test_a", 3, "assert 1 == 2"]]), 100, [
    missing,
    faulty,
    ...ADAPTERS,
  ]);
  assert.ok(text.startsWith(`${own}pytest: "1 failed`), text);
  assert.deepEqual(reading.notices.map((notice) => notice.split(" ").at(-1)), ["there", "broken"]);
});

const FAILING = pytestLog([["test_a", 3, "assert 1 == 2"]]);
const OTHER = pytestLog([["test_b", 7, "assert 3 == 4"]]);
const FILE = `import os\n\n\n\n\n\n\n${"print('the same line again')\n".repeat(30)}\x1b[31m\r\n`;
const shown = async (command, text, exitCode = 0) =>
  (await reduce({ text, command, exitCode, pointer: "logs 1" })).text;

Deno.test("a line with a run and a file gives the report and the file byte for byte", async () => {
  const long = FILE.repeat(40);
  const text = await shown("git stash && pytest; cat file.py", `Saved working directory\n${FAILING}${long}`);
  assert.match(text, /^Saved working directory\npytest: "1 failed/);
  assert.ok(text.endsWith(`${long}raw_log: logs 1\n`));
  assert.ok((await shown("cat a.py; ./run_tests.sh", FILE + FAILING, 1)).startsWith(`${FILE}pytest: "1 failed`));
});

Deno.test("a saved run stays as it is beside a real one", async () => {
  assert.match(await shown("pytest; cat saved.log", FAILING + OTHER), /^pytest: "1 failed[^]*test_a/);
  assert.ok((await shown("pytest; cat saved.log", FAILING + OTHER)).includes(OTHER));
  assert.ok((await shown("cat saved.log; pytest", OTHER + FAILING, 1)).startsWith(`${OTHER}pytest: "1 failed`));
  for (const command of ["./prepare.sh; cat saved.log", "git status; tail -99 out", "pytest > log 2>&1; cat log"]) {
    assert.equal(await shown(command, OTHER), OTHER, command);
  }
});

Deno.test("beside a file or a listing, only a report changes anything", async () => {
  const status =
    'On branch main\nUntracked files:\n  (use "git add <file>..." to include in what will be committed)\n\ta.py\n';
  const text = `${status}\nnothing added to commit but untracked files present (use "git add" to track)\n`;
  assert.notEqual(await shown("git status", text), text);
  for (const command of ["git status; cat a.py", "git status && ls"]) assert.equal(await shown(command, text), text);
});

Deno.test("runs under headings stay apart, each where it stood", async () => {
  const findings = (name) =>
    [1, 2, 3, 4].map((line) => `src/shop/${name}.py:${line}:1: F401 'os' imported but unused\n`).join("");
  const text = await shown(
    'echo "== one"; flake8 a; echo "== $n"; flake8 b',
    `== one\n${findings("a")}== two\n${findings("b")}`,
    1,
  );
  assert.match(text, /^== one\nflake8: 4 \w+\n[^=]*a\.py[^=]*\n== two\nflake8_2: 4 \w+\n[^=]*b\.py/);
});

Deno.test("the user's own program keeps its JSON, colours, blank lines and repeats, unless it prints much", async () => {
  const json = `${JSON.stringify(Array.from({ length: 20 }, (_, id) => ({ id, name: "pen" })), null, 2)}\n`;
  const text = `${json}${"\x1b[31mretrying the upload\x1b[0m\n".repeat(30)}${"\n".repeat(9)}`;
  assert.equal(await shown("python job.py", text), text);
  assert.match(await shown("python job.py", text.repeat(9)), /^\[20\]\{id,name\}:[^]*\(×30\)/);
  const progress = Array.from({ length: 50 }, (_, at) => `\rcopied ${2 * at + 2}%`).join("");
  assert.equal(await shown("python job.py", `${progress}\n${json}`), `copied 100%\n${json}raw_log: logs 1\n`);
});

Deno.test("a command that passed is never cut short, and no status is stated that belongs to a filter", async () => {
  const start = FAILING.slice(0, FAILING.indexOf("= FAILURES")).replace(/[^\n]*$/, "");
  assert.equal(await shown("./check.sh", start), start);
  assert.doesNotMatch(await shown("pytest | head -9", start), /cut short|exit:/);
  assert.doesNotMatch(await shown("pytest | tail -99", FAILING), /exit:/);
  assert.match(await shown("./check.sh", FAILING), /^exit: 0$/m);
});
