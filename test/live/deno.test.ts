import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { ROOT } from "../helpers/sandbox.ts";

const DENO = `${ROOT}/node_modules/.bin/deno`;

function task(args, env = {}) {
  const options = { cwd: ROOT, env: { ...process.env, NO_COLOR: "1", ...env }, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(DENO, ["task", ...args], options);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

// The part that leans most on the runtime. `deno task test:deno` alone runs the whole suite.
Deno.test("the tests of running a command pass on the sources under deno run", () => {
  const files = ["run/faithful", "run/signals", "dist/portable"].map((name) => `test/${name}.test.ts`);
  assert.match(task(["test:deno", ...files]), /^ok \| [1-9]\d+ passed/m);
});

Deno.test("deno task compile embeds the vocabulary and none of the build tools", () => {
  // Deno itself stands in for the runtime that it would download, so the result is not a cartoon.
  const listing = task(["compile"], { DENORT_BIN: Deno.execPath() });
  rmSync(`${ROOT}/dist/deno`, { recursive: true });
  assert.match(listing, /o200k\.bin|tokens\/\* \(3\.\d+MB\)/);
  assert.ok(Number(/^Files: ([\d.]+)MB/m.exec(listing)[1]) < 80, listing);
});
