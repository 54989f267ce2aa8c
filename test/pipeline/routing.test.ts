import assert from "node:assert/strict";
import fc from "fast-check";
import { ADAPTERS } from "../../adapters/mod.ts";
import { pytestLog } from "../../scripts/sample-output.ts";
import { reduce } from "../../src/mod.ts";
import { CueScanner } from "../../src/pipeline/cue-scanner.ts";
import { LineSplitter } from "../../src/lines/line-splitter.ts";
import { Router } from "../../src/pipeline/router.ts";

Deno.test("another container's line inside a failure stays that container's", async () => {
  const lines = pytestLog([["test_a", 3, "assert 1 == 2"]]).trimEnd().split("\n").map((line) => `tests-1  | ${line}\n`);
  lines.splice(lines.findIndex((line) => line.includes("check()")), 0, "db-1     |     too many connections\n");
  const { text, reports } = await reduce({ text: lines.join(""), exitCode: 1 });
  assert.ok(text.startsWith("db-1     |     too many connections\npytest: "), text);
  assert.doesNotMatch(JSON.stringify(reports), /connections/);
});

Deno.test("the scanner finds exactly the cues that a plain search does", () => {
  const scanner = new CueScanner(ADAPTERS);
  const pieces = fc.oneof(
    fc.constantFrom(...ADAPTERS.flatMap(({ cues }) => cues)),
    fc.string({ unit: "grapheme", maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 3 }), (parts) => {
      const line = parts.join("").replaceAll("\n", "");
      const expected = ADAPTERS.filter(({ cues }) => cues.some((cue) => `\n${line}\n`.includes(cue)));
      assert.deepEqual(new Set(scanner.scan(line)), new Set(expected));
    }),
    { seed: 4, numRuns: 2000 },
  );
});

Deno.test("a very long value inside a failure keeps the place where it differs", async () => {
  const [left, right] = ["apple", "pear"].map((word) => `${"x".repeat(90_000)} ${word} ${"y".repeat(90_000)}`);
  const log = pytestLog([["test_a", 3, `AssertionError: differs\n- ${left}\n+ ${right}`]]);
  assert.match(
    (await reduce({ text: log, exitCode: 1, pointer: "cartoon logs 1" })).text,
    /^pytest: [^]*apple[^]*pear/,
  );
});

Deno.test("a task that was killed in mid-run keeps the router busy only until another speaks", async () => {
  const router = new Router([]);
  const splitter = new LineSplitter("stdout");
  const route = (text) => router.route(splitter.push(Buffer.from(text)));
  await route("a test$ vitest\nb test$ ./check\na test:  RUN  v5.1.2 /a\n");
  assert.equal(router.busy, true);
  await route("b test: fine\n");
  assert.equal(router.busy, false);
  assert.deepEqual((await router.finish()).reports.map(({ folder, unfinished }) => [folder, unfinished]), [[
    "a",
    true,
  ]]);
});
