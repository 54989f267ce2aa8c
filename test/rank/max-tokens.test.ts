import assert from "node:assert/strict";
import { familiarLines } from "../../src/mod.ts";
import { DEFAULT_SETTINGS } from "../../src/config/default-settings.ts";
import { createPipeline } from "../helpers/pipeline.ts";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { distinct, refill, shown, times } from "./logs.ts";

const log = distinct(120).with(60, "fatal: out of disk");

Deno.test("the ceiling holds at every level and format", async () => {
  const inputs = [
    log,
    [...log.slice(0, 30), ...times(30, (n) => `a.c:${n + 1}:1: error: ${log[n]}`)],
    [JSON.stringify(times(60, (id) => ({ id, name: log[id] })))],
    ["日本語😀 ".repeat(400)],
  ];
  for (const lines of inputs) {
    for (const level of ["safe", "aggressive", "fold"]) {
      for (const format of ["auto", "toon", "json"]) {
        for (const maxTokens of [1, 2, 5, 9, 14, 21, 34, 55, 89, 233]) {
          const text = await shown(lines, { level, format, maxTokens, exitCode: 1 });
          assert.ok(countTokens(text) <= maxTokens, `${level} ${format} ${maxTokens}: ${text}`);
          if (format === "json" && text !== "") JSON.parse(text);
          if (maxTokens > 20) assert.match(text, /cartoon logs 1/);
        }
      }
    }
  }
});

Deno.test("the cut goes by importance, fills its budget, and names what it left out", async () => {
  for (const maxTokens of [50, 150, 600]) {
    const text = await shown(log, { maxTokens });
    assert.ok(text.includes(log[60]) && countTokens(text) > maxTokens - 16, text);
    assert.deepEqual(refill(text, log), log);
  }
  assert.equal(await shown(log, { maxTokens: 5000 }), `${log.join("\n")}\n`);
});

Deno.test("a viewer's lines are shown unaltered or not at all", async () => {
  const lines = [...times(200, (n) => `\x1b[1m  same  ${n >> 3}\t`), "x ".repeat(1_200_000), "end"];
  const text = await shown(lines, { command: "cat a.txt", maxTokens: 200 });
  assert.ok(text.startsWith(lines.slice(0, 5).join("\n")), text);
  assert.deepEqual(refill(text, lines), lines);
});

Deno.test("one enormous line keeps its ends and its error", async () => {
  const filler = distinct(3000).join(" ");
  const text = await shown([`begin ${filler} error: no route ${filler} finish`], { maxTokens: 200 });
  assert.match(text, /^begin .*chars\]….*error: no route.*chars\]….* finish\n/);
  const inParts = await shown([`begin ${filler.repeat(80)} finish`], { maxTokens: 200 });
  assert.ok(countTokens(inParts) <= 200);
  assert.match(inParts, /^begin .* finish\n/s);
});

Deno.test("the one different error survives among more errors than can be held", async () => {
  const lines = times(50_000, (n) => `error: retry ${n} was refused`).with(
    20_000,
    "error: the certificate has expired",
  );
  const text = await shown(lines, { maxTokens: 200 });
  assert.ok(text.includes("certificate"), text);
  assert.deepEqual(refill(text, lines), lines);
});

Deno.test("lines of the last passing run rank lowest", async () => {
  const passing = (run) => distinct(300).map((words, n) => `${n % 3 ? "note" : "error"}: ${words} in ${run + n} ms`);
  const familiar = familiarLines(passing(1).join("\n"));
  const lines = passing(7).with(140, "the schema has drifted");
  assert.doesNotMatch(await shown(lines, { maxTokens: 100, exitCode: 1 }), /drifted/);
  for (const settings of [{ maxTokens: 100 }, { level: "aggressive" }]) {
    const text = await shown(lines, { ...settings, familiar, exitCode: 1 });
    assert.ok(text.includes("drifted") && text.length < 600, text);
  }
});

sandboxTest("the last passing run comes from the archive", async (box) => {
  const lines = distinct(300);
  box.tool("job", "cat out.txt; exit $STATUS");
  const run = (lines, STATUS, args = []) => (
    box.write("out.txt", `${lines.join("\n")}\n`), box.cartoon(["--max-tokens=80", "job", ...args], { env: { STATUS } })
  );
  await run(lines, "0");
  await run(lines.with(140, "the schema has drifted"), "1");
  assert.match((await run(lines.with(140, "the schema has drifted"), "1")).stdout, /drifted/);
  assert.doesNotMatch((await run(lines.with(140, "the schema has drifted"), "1", ["other"])).stdout, /drifted/);
});

sandboxTest("both streams share the ceiling, and cartoon logs shows what a gap names", async (box) => {
  box.tool("job", 'for n in $(seq 400); do echo "out $n"; echo "note $n" >&2; done; kill -9 $$');
  for (const maxTokens of [3, 30]) {
    const { stdout, stderr } = await box.cartoon([`--max-tokens=${maxTokens}`, "job"]);
    assert.ok(countTokens(stdout + stderr) <= maxTokens, stdout + stderr);
  }
  const { stdout, stderr } = await box.cartoon(["job"], { env: { CARTOON_MAX_TOKENS: "150" } });
  assert.ok(countTokens(stdout + stderr) <= 150);
  for (const [text, name] of [[stdout, "out"], [stderr, "note"]]) {
    let whole = "";
    for (const line of text.match(/^(?:out|note|…) .*/gm)) {
      const flags = /\((.*)\)/.exec(line)?.[1].split(" ");
      whole += flags ? (await box.cartoon(["logs", "3", ...flags])).stdout : `${line}\n`;
    }
    assert.equal(whole, times(400, (n) => `${name} ${n + 1}\n`).join(""));
  }
});

Deno.test("text that was released within an agent's limit is not shown again", async () => {
  const pipeline = await createPipeline({ ...DEFAULT_SETTINGS, maxChars: 30_000 });
  await pipeline.push("stdout", Buffer.from("listening\n"));
  assert.deepEqual((await pipeline.takeSoFar()).map(({ text }) => text), ["listening"]);
  await pipeline.push("stdout", Buffer.from("stopped\n"));
  assert.deepEqual((await pipeline.close({ exit: 0 })).rows.map(({ text }) => text), ["stopped"]);
});

Deno.test("a table of JSON keeps its header and its first rows", async () => {
  const records = times(3000, (id) => ({ id, name: `n${id}` }));
  for (
    const [lines, noun] of [[[JSON.stringify(records)], "rows"], [records.map((one) => JSON.stringify(one)), "lines"]]
  ) {
    const text = await shown(lines, { maxTokens: 120 });
    const left = Number(new RegExp(`^… (\\d+) ${noun} `, "m").exec(text)[1]);
    assert.match(text, /^\[3000\]\{id,name\}:\n {2}0,n0\n/);
    assert.equal(text.match(/^ {2}\d/gm).length + left, 3000);
  }
});
