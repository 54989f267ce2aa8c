import assert from "node:assert/strict";
import { DEFAULT_SETTINGS } from "../../src/config/default-settings.ts";
import { distinct, POINTER, shown, times } from "./logs.ts";

const fold = (lines, options = {}, settings = {}) =>
  shown(lines, { level: "fold", exitCode: 0, fold: { ...DEFAULT_SETTINGS.fold, ...options }, ...settings });
const whole = (lines) => `${lines.join("\n")}\n`;
const lines = distinct(100);
const coloured = lines.map((line) => `\x1b[32m${line}\x1b[0m`);

Deno.test("fold shows the first lines, a count and the last lines", async () => {
  const folded = (lines) =>
    whole([...lines.slice(0, 10), "… 80 lines (--lines 11-90)", ...lines.slice(90), `raw_log: ${POINTER}`]);
  assert.equal(await fold(lines), folded(lines));
  assert.equal(await fold(coloured), folded(lines));
  assert.equal(await fold(coloured, { stripAnsi: false }), folded(coloured));
  assert.equal(
    await fold(lines, { headLines: 0, tailLines: 1 }),
    whole(["… 99 lines (--lines 1-99)", lines[99], `raw_log: ${POINTER}`]),
  );
  assert.match(await fold(distinct(30_000), { tailLines: 0 }), /\n… 29990 lines \(--lines 11-30000\)\nraw_log/);
});

Deno.test("output that is too short or saves too little comes back exactly as it was", async () => {
  const short = times(11, () => `\x1b[1m${"long line ".repeat(90)}\r`);
  assert.equal(await fold(short), whole(short));
  assert.equal(await fold(lines.slice(0, 25)), whole(lines.slice(0, 25)));
  assert.equal(await fold(coloured, { minSavedChars: 1e6 }), whole(coloured));
  assert.notEqual(await fold(short, { minLines: 11 }), whole(short));
});

Deno.test("a failed command's output stays whole, unless keep_failures is off or a budget is set", async () => {
  assert.equal(await fold(coloured, {}, { exitCode: 124 }), whole(coloured));
  assert.match(await fold(lines, { keepFailures: false }, { exitCode: 1 }), /… 80 lines/);
  assert.match(await fold(lines.with(50, "fatal: no"), {}, { exitCode: 1, maxTokens: 100 }), /^… .*fatal: no\n/s);
});

Deno.test("repeats are counted, unless dedupe is off", async () => {
  const repeated = times(50, () => "waiting for the lock");
  assert.match(await fold(repeated), /^waiting for the lock \(×50\)\nraw_log/);
  assert.match(await fold(repeated, { dedupe: false }), /\n… 30 lines/);
});

Deno.test("a long line is folded in its middle, between characters", async () => {
  for (const long of ["👩‍👩‍👧".repeat(99), `a${"😀".repeat(400)}`, "x".repeat(3_000_000)]) {
    const [first, second] = (await fold([long, ...lines])).split("\n");
    const [, head, gone, tail] = /^(.+)…\[(\d+) chars\]…(.+)$/.exec(first);
    assert.ok(first.length <= 240 && first.isWellFormed() && long.startsWith(head) && long.endsWith(tail));
    assert.equal(head.length + Number(gone) + tail.length, long.length);
    assert.equal(second, lines[0]);
  }
});
