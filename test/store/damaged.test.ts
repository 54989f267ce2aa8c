import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { sandboxTest } from "../helpers/sandbox.ts";
import { pytestOutput, REPORT } from "../agents/helpers.ts";

sandboxTest("a stored value of the wrong kind costs only its own run or line", async (box) => {
  box.tool("tests", `cat ${box.write("log", pytestOutput())}; exit 1`);
  const damages = [
    ["report.json", /"message":"[^"]*"/, '"message":null'],
    ["report.json", /"failures":\[/, '"failures":[7,'],
    ["report.json", /"id":"/, '"id":"\\ud800'],
    ["meta.json", /"started":\d+/, '"started":1e300'],
    ["meta.json", /}$/, ',"gaps":{"stdout":{"marker":1}}}'],
  ];
  await box.cartoon(["tests"]);
  for (const [index, [name, pattern, wrong]] of damages.entries()) {
    const path = `${box.state}/runs/${index + 1}/${name}`;
    box.write(path, box.read(path).replace(pattern, wrong));
    assert.equal((await box.cartoon(["logs"])).stderr, "");
    assert.match(
      (await box.cartoon(["logs", String(index + 1), "--lines", "1"])).stdout,
      /^=+ test session starts =+\n$/,
    );
    const next = await box.cartoon(["tests"]);
    assert.match(next.stdout, REPORT);
    assert.equal(next.stderr, "");
  }
  assert.equal((await box.cartoon(["diff", "3", "6"])).stderr, "");

  const ledger = box.read(`${box.state}/stats.jsonl`);
  const [line] = ledger.split("\n");
  const wrong = [line.replace('"runs":1', '"runs":-9'), line.replace('"adapters":[', '"adapters":[{"toString":1},')];
  box.write(`${box.state}/stats.jsonl`, `${wrong.join("\n")}\n${ledger}`);
  assert.equal(JSON.parse((await box.cartoon(["stats", "--format", "json"])).stdout).runs, 6);
});

sandboxTest("a line that was too long for the archive shows where it was cut", async (box) => {
  box.configure("max_archive_mb = 0.01");
  await box.cartoon(["cat", box.write("line", `start${"x".repeat(50_000)}end\n`)]);
  const { stdout } = await box.cartoon(["logs", "1", "--lines", "1"]);
  assert.match(stdout, /^startx+…\n… cartoon: \d+ bytes .* were not kept .*\n…x+end\n$/);
});

sandboxTest("a home or a temporary folder that is out of reach does not spoil the other", async (box) => {
  box.tool("tests", `cat ${box.write("log", pytestOutput())}; exit 1`);
  for (const name of ["TMPDIR", "HOME"]) {
    const env = { [name]: box.write("no-folder", "") };
    assert.match((await box.cartoon(["tests"], { env })).stdout, /^pytest: "1 failed[^]*cartoon logs t?1\n$/);
    assert.match((await box.cartoon(["stats"], { env })).stdout, /^runs: 1\n/);
  }
});

sandboxTest("a run that cannot be looked into does not stop the pruning", async (box) => {
  box.configure("keep_runs = 2");
  box.write(`${box.state}/runs/1`, "");
  for (let run = 0; run < 4; run++) assert.equal((await box.cartoon(["echo", "a"])).stderr, "");
  assert.deepEqual(readdirSync(`${box.state}/runs`).filter((name) => name !== "1").sort(), ["4", "5"]);
});

sandboxTest("a run that finds the disk full leaves no folder", async (box) => {
  const { stdout } = await box.sh("trap '' XFSZ; ulimit -f 0; cartoon echo a");
  assert.deepEqual([stdout, readdirSync(`${box.state}/runs`)], ["a\n", []]);
});

sandboxTest("the next edit removes the draft that a killed one left, and no file of the user's", async (box) => {
  for (
    const [file, args] of [[".claude/settings.json", "hook install"], [".mcptoon/config.json", "mcp add a --stdio a"]]
  ) {
    const ends = ["999999999.cartoon-tmp", `${process.pid}.cartoon-tmp`, "999999999.tmp"];
    const paths = ends.map((end) => box.write(`${box.home}/${file}.${end}`, ""));
    await box.cartoon(args.split(" "));
    assert.deepEqual(paths.map((path) => existsSync(path)), [false, true, true]);
  }
});
