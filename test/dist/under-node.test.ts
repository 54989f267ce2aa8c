// The type checker knows Deno's built-ins, and Node 20 lacks some of them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadCases } from "../../scripts/fixtures/cases.ts";
import { inputOf } from "../../scripts/fixtures/reduce-case.ts";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";

const HARNESS = `
import { readFileSync } from "node:fs";
import { reduce } from "./library.mjs";

const texts = [];
for (const input of JSON.parse(readFileSync("inputs.json", "utf8"))) texts.push((await reduce(input)).text);
console.log(JSON.stringify(texts));`;

sandboxTest("under Node, the library gives the expected report for every recorded run", (box) => {
  const bundle = ["build", "--target=node", "src/mod.ts", `--outfile=${join(box.project, "library.mjs")}`];
  execFileSync(join(ROOT, "node_modules/.bin/bun"), bundle, { cwd: ROOT });
  cpSync(join(ROOT, "src/tokens/o200k.bin"), join(box.project, "o200k.bin"));
  const cases = loadCases();
  box.write("inputs.json", JSON.stringify(cases.map((fixture) => inputOf(fixture))));
  const harness = box.write("harness.mjs", HARNESS);
  const texts = JSON.parse(execFileSync("node", [harness], { cwd: box.project, encoding: "utf8", maxBuffer: 1 << 26 }));
  cases.forEach(({ name, folder }, at) =>
    assert.equal(texts[at], readFileSync(`${folder}/expected.txt`, "utf8"), name)
  );
});
