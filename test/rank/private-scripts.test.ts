import assert from "node:assert/strict";
import { clock, distinct, shown, times } from "./logs.ts";

const chatter = times(60, (n) => `sync: copied file ${n}`);

for (const level of ["safe", "aggressive", "fold"]) {
  Deno.test(`drop and keep apply at the ${level} level`, async () => {
    const wanted = `${clock(0)} INFO release 7 is live`;
    const lines = [...distinct(90), ...chatter, wanted, ...times(90, (n) => `${clock(n)} INFO tick ${n}`)];
    const text = await shown(lines, { level, exitCode: 0, drop: [/^sync:/], keep: [/release/, /file 7$/] });
    assert.deepEqual(text.match(/^sync:.*/gm), ["sync: copied file 7"]);
    assert.ok(text.includes(wanted) && text.includes("dropped: 59 lines\n"), text);
  });
}

Deno.test("a kept line outranks errors under a budget, and JSON lines can be dropped", async () => {
  const errors = distinct(300).map((words) => `error: ${words}`);
  assert.match(await shown(errors.with(150, "build 7"), { maxTokens: 60, keep: [/^build/] }), /^build 7$/m);
  const json = times(50, (n) => JSON.stringify({ event: "ping", n }));
  assert.match(await shown([...json, "done"], { drop: [/ping/] }), /^done\ndropped: 50 lines\n/);
});
