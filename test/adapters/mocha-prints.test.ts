import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";

const passing = (suite, count) =>
  `\n  ${suite}\n` +
  Array.from({ length: count }, (_, id) => `GET /${suite}/${id} 200\n    ✔ finds number ${id}\n`).join("");
const failing = (printed) => `\n  orders\nconnected\n    when paid\n${printed}\n      1) ships\n`;
const ONE_FAILURE = "  1 failing\n\n  1) orders\n       when paid\n         ships:\n     Error: got 500\n" +
  "      at Context.<anonymous> (test/orders.js:9:8)\n\n\n\n";
const run = (tree, command = "npm test") => {
  const failed = tree.includes("1) ships");
  const text = `\n${tree}\n\n  ${tree.split("✔").length - 1} passing (9ms)\n${failed ? ONE_FAILURE : "\n"}`;
  return reduce({ text, command, exitCode: Number(failed), root: "/project" });
};

Deno.test("mocha: a failed test keeps what it printed, and the prints of many passing tests are counted", async () => {
  const { text, reports: [report] } = await run(passing("pens", 8) + failing("POST /ship 500") + passing("inks", 8));
  assert.deepEqual(report.failures[0].output, ["connected", "POST /ship 500"]);
  assert.equal(report.counts["log lines hidden"], 16);
  assert.match(text, /^mocha: /);
});

Deno.test("mocha: a failed test's indented print is not taken for a title", async () => {
  const { reports: [report] } = await run(passing("pens", 8) + failing("query\n    select one"));
  assert.deepEqual(report.failures[0].output, ["connected", "query", "    select one"]);
});

Deno.test("mocha: prints stay where they are few, of one suite, or of tests picked by name", async () => {
  for (
    const { text } of [
      await run(passing("pens", 4) + passing("inks", 4)),
      await run(passing("pens", 16)),
      await run(passing("pens", 8) + passing("inks", 8), "mocha --grep finds"),
    ]
  ) assert.match(text, /^GET \/pens\/3 200$/m);
});

Deno.test("mocha: warnings stay, and so does what was printed outside the suites", async () => {
  const warned = "\n  caps\nlimit is deprecated\n use max\nGET /caps 200\n    ✔ fits\n";
  const { text } = await run(`using port 81\n${passing("pens", 8)}pool left open\n${warned}${passing("inks", 8)}`);
  for (const kept of ["using port 81", "pool left open", "limit is deprecated\n use max"]) {
    assert.ok(text.includes(kept), text);
  }
  assert.doesNotMatch(text, /GET/);
});
