import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";
import { pytestLog } from "../../scripts/sample-output.ts";

const REPEATS = "a line that is said again\n".repeat(30);

/** What becomes of a text, beside enough repeats for the guard to let the result pass. */
async function safe(text, command) {
  return (await reduce({ text: text + REPEATS, command })).text.replace("a line that is said again (×30)\n", "");
}

Deno.test("escape codes go, and a link keeps its label", async () => {
  assert.equal(
    await safe("\x1b[1;31mred\x1b[0m \x1b]8;;https://example.com\x1b\\docs\x1b]8;;\x07\x1b(B\n"),
    "red docs\n",
  );
});

Deno.test("redrawn progress leaves its last state, but overwritten news stays", async () => {
  assert.equal(await safe("get  1%\rget 50%\rget 100%\n"), "get 100%\n");
  assert.equal(await safe("⠋ building\x1b[2K\x1b[1Gbuilt\n"), "built\n");
  assert.equal(await safe("get 10%\rerror: 1/3 mirrors failed\rget 100%\n"), "error: 1/3 mirrors failed\nget 100%\n");
  assert.equal(await safe("alpha one\rbeta two\rgamma three\n"), "alpha one\nbeta two\ngamma three\n");
  assert.equal(await safe("wait |\b/\b-\bok\n"), "wait ok\n");
});

Deno.test("blank runs shrink, and lines that differ in a number stay apart", async () => {
  assert.equal(await safe("a\n\n\n\n\n\n\nb\n}\n}\n"), "a\n\nb\n}\n}\n");
  const numbered = Array.from({ length: 50 }, (_, index) => `request ${index} took 3 ms\n`).join("");
  assert.equal(await safe(numbered), numbered);
});

Deno.test("rows that end in a bare carriage return all stay", async () => {
  const rows = [
    (at) => `${at},pen,${at * 7}`,
    (at) => `${at}\t${at * 10}%\t1/${at}/2027`,
    (at) => `row ${at}`,
    (at) => `${at};${at * 10}%`,
    (at) => `{"id":${at},"share":"${at}%"}`,
    (at) => `waiting for ${at}...`,
  ];
  for (const row of rows) {
    const lines = [1, 2, 3, 4, 5].map(row);
    const { text } = await reduce({ text: `${lines.join("\r")}\r\n${REPEATS}`, level: "safe", format: "json" });
    const { stdout, documents } = JSON.parse(text);
    assert.deepEqual(documents[0]?.map((value) => JSON.stringify(value)) ?? stdout.slice(0, 5), lines);
  }
});

Deno.test("source that a tool prints keeps its blank lines and its repeats", async () => {
  const source = `import os\n\n\n\ndef f():\n${"    total += step(1)\n".repeat(6)}${
    "counter = next(counter)\n".repeat(5)
  }`;
  assert.equal(await safe(source), source);
});

Deno.test("a diff is left alone, whatever it holds", async () => {
  const body = `${" the same line in the file\n".repeat(9)} \n \n-crlf\r\n+\x1b[31mcode\x1b[0m\n+a.py:1:1: F401 x\n`;
  const diff = `diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,12 +1,13 @@\n${body}`;
  assert.equal(await safe(diff), diff);
});

Deno.test("a viewer's text is left alone, even where it looks like a test run", async () => {
  const text = `${pytestLog()}${JSON.stringify({ list: Array(30).fill({ a: 1 }) }, null, 2)}\n${REPEATS}`;
  const viewers = [
    "cat log",
    "/usr/bin/grep -r x .",
    "git -C sub show",
    "cd a && sed -n 1,9p f | head",
    "bash -lc 'rg x'",
  ];
  for (const command of [...viewers, "ls | xargs cat", "timeout 5 tail log"]) {
    assert.equal((await reduce({ text, command })).text, text, command);
  }
  for (const command of ["pytest | tail -99", "echo $(cat name); pytest", "./check.sh"]) {
    assert.ok((await reduce({ text, command })).changed, command);
  }
});

Deno.test("a result that is no smaller gives way to the original", async () => {
  for (const text of ["\x1b[1mhi\x1b[0m\n", "one\r\ntwo\r\n".repeat(200), "no newline"]) {
    assert.deepEqual(await reduce({ text, pointer: "cartoon logs 1000" }), { text, changed: false, reports: [] });
  }
});
