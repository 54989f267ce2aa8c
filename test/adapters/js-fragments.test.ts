// JavaScript runs as an agent sees them behind tail, head and grep.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { reduce } from "../../src/mod.ts";

const recorded = (name) =>
  stripVTControlCharacters(readFileSync(new URL(`../../fixtures/${name}/output.log`, import.meta.url), "utf8"))
    .split(/(?<=\n)/);
const behind = (filter, lines) =>
  reduce({ text: lines.join(""), command: `npm test 2>&1 | ${filter}`, root: "/project" });

/** Each has three or more failures, and lists its passing tests with this mark. */
const RUNS = {
  "jest/verbose": "✓",
  "vitest/verbose": "✓",
  "node-test/new-distinct": "✔",
  "node-test/tap-distinct": "ok ",
  "mocha/distinct": "✔",
  "playwright/distinct": "✓",
  "bun-test/distinct": "(pass)",
  "deno-test/distinct": "... ok",
  "ava/distinct": "✔",
  "tap/tape": "ok ",
};
const NEEDED = ["adds tax", "writes a receipt", "reads a coupon", "5295", "checksum of SAVE10 is 7", "USD"];
const CUTS = 8;

for (const [name, mark] of Object.entries(RUNS)) {
  const lines = recorded(name);
  const isPassing = (line) => line.includes(mark) && !line.includes("not ok");

  Deno.test(`${name}: a part of the run keeps what it shows of the failures, and is not cut short`, async () => {
    const step = process.env.FUZZ ? 1 : Math.ceil(lines.length / CUTS);
    for (let cut = step; cut < lines.length; cut += step) {
      for (const [filter, part] of [["head", lines.slice(0, cut)], ["tail", lines.slice(cut)]]) {
        const { text, reports } = await behind(`${filter} -${part.length}`, part);
        const where = `${filter} -${part.length}:\n${text}`;
        assert.doesNotMatch(text, /cut short|^running:/m, where);
        assert.ok(reports.length <= 1, where);
        // Source around a failure names other tests and values.
        const told = part.filter((line) => !/^[ >]*\d+ ?[|:]|^ *# Subtest|^stdout |\.\.\.$/.test(line.trimEnd())).join(
          "",
        );
        assert.deepEqual(NEEDED.filter((fact) => told.includes(fact) && !text.includes(fact)), [], where);
      }
    }
  });

  Deno.test(`${name}: passing tests from the middle of the run are counted, and are no total`, async () => {
    const end = lines.findLastIndex((line, index) =>
      isPassing(line) && /case|pens/.test(line) && index < lines.length * 0.6
    );
    const part = lines.slice(Math.max(2, end - 24), end + 1);
    const { reports: [report] } = await behind("head -150 | tail -25", part);
    assert.deepEqual([report.counts, report.partial], [undefined, true]);
    assert.equal(report.seen.passed, part.filter((line) => isPassing(line) && /case|pens|sums/.test(line)).length);
  });
}

Deno.test("vitest: behind grep each failure keeps its own message", async () => {
  const part = recorded("vitest/verbose").filter((line) => /FAIL|^\w*Error|Tests {2}|Test Files/.test(line));
  const { reports: [{ counts, failures }] } = await behind("grep -E 'FAIL|Error|Test'", part);
  assert.equal(counts.failed, 3);
  assert.deepEqual(failures.map(({ id, message }) => [id, message.slice(0, 16)]), [
    ["cart > adds tax", "expected 5294 to"],
    ["cart > writes a receipt", "expected { curre"],
    ["cart > reads a coupon", "Error: bad coupo"],
  ]);
});

Deno.test("vitest: the ends of two runs are two reports", async () => {
  const part = recorded("vitest/verbose").slice(-45);
  const { reports } = await behind("tail -45; npm test 2>&1 | tail -45", [...part, ...part]);
  assert.deepEqual(reports.map(({ counts, failures }) => [counts.failed, failures.length]), [[3, 1], [3, 1]]);
});

Deno.test("vitest: totals in the middle of a failure are read, and leave it whole", async () => {
  const lines = recorded("vitest/verbose");
  const totals = lines.splice(lines.findIndex((line) => line.startsWith(" Test Files")), 4);
  const read = async (at) => (await reduce({ text: lines.toSpliced(at, 0, ...totals).join(""), exitCode: 1 })).reports;
  assert.deepEqual(await read(lines.findIndex((line) => line.startsWith("- 5295"))), await read(lines.length));
});

Deno.test("jest: behind grep the marks name the failures, and the one line of totals counts", async () => {
  const part = recorded("jest/verbose").filter((line) => /[✓✕]|^Tests:/.test(line));
  const { reports: [{ counts, failures }] } = await behind("grep -E '✓|✕|Tests:'", part);
  assert.deepEqual([counts.failed, counts.passed], [3, 121]);
  assert.deepEqual(failures.map(({ id }) => id), ["adds tax", "writes a receipt", "reads a coupon"]);
});

Deno.test("a task's prefix is known without its announcement", async () => {
  const part = recorded("vitest/verbose").slice(-100);
  for (const prefix of ["packages/cart test: ", "@shop/cart:test: ", "[@shop/cart]: "]) {
    const { reports: [{ counts, failures }] } = await behind("tail -100", part.map((line) => prefix + line));
    assert.deepEqual([counts.passed, failures.length], [121, 3], prefix);
  }
});

Deno.test("TAP: a plan that is not met, a bail-out, and directives in any case", async () => {
  const passing = (count) => Array.from({ length: count }, (_, index) => `ok ${index + 1} - weighs parcel ${index}\n`);
  const read = async (...lines) => (await reduce({ text: lines.flat().join(""), exitCode: 1 })).reports[0];
  const short = await read("1..30\n", passing(20));
  assert.deepEqual([short.unfinished, short.counts, short.seen.passed], [true, undefined, 20]);
  assert.equal((await read("1..30\n", passing(20), "Bail out! no database\n")).verdict, "Bail out! no database");
  const excused = await read(passing(20), "not ok 21 - a # todo later\n", "ok 22 - b # Skipped: offline\n", "1..22\n");
  assert.deepEqual([excused.counts, excused.failures], [{ failed: 0, passed: 20, todo: 1, skipped: 1 }, []]);
});

Deno.test("coverage: files that a narrow run never touched are counted unless coverage was asked for", async () => {
  const rows = Array.from(
    { length: 12 },
    (_, index) => ` page${index}.ts |       0 |        0 |       0 |       0 | 1-9 \n`,
  );
  const shown = async (command) => (await reduce({ text: rows.join(""), command, exitCode: 0 })).text;
  assert.match(await shown("npm test -- cart"), /^coverage: .*12 rows at 0% omitted/);
  assert.match(await shown("npm test -- --coverage"), /page11\.ts/);
});

Deno.test("coverage: another table of numbers stays as it is", async () => {
  const text = " north     |     100 | 100 |     100 | 100 | 4\n".repeat(20);
  assert.equal((await reduce({ text, command: "./report.sh", exitCode: 0 })).text, text);
});
