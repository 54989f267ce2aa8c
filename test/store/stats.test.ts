import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { decode } from "@toon-format/toon";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { pytestLog } from "../../scripts/sample-output.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

const oracle = new Tiktoken(o200k);
const tokens = (text) => oracle.encode(text).length;
const stats = async (box, ...args) => JSON.parse((await box.cartoon(["stats", "--format", "json", ...args])).stdout);
const LOG = pytestLog([["test_a", 3, "assert 1 == 2"]], 900);

function installTests(box) {
  box.tool("tests", `cat ${box.write("log", LOG)}; exit 1`);
}

sandboxTest("savings are what was kept out, less what was read later", async (box) => {
  installTests(box);
  const report = (await box.cartoon(["--tag", "ci", "tests"])).stdout;
  await box.cartoon(["echo", "hi"]);
  const reads = [
    await box.cartoon(["logs", "1", "--lines", "1-50"]),
    await box.cartoon(["logs", "grep", "FAILED", "1"]),
  ];
  const reread = tokens(reads[0].stdout) + tokens(reads[1].stdout);

  const all = await stats(box);
  const pytest = { runs: 1, tokens_in: tokens(LOG), tokens_out: tokens(report), tokens_reread: reread, reopened: 1 };
  assert.deepEqual(all.by_adapter[0], {
    adapter: "pytest",
    ...pytest,
    tokens_saved: tokens(LOG) - tokens(report) - reread,
  });
  assert.deepEqual(all.by_command.map(({ command, runs }) => [command, runs]), [["tests", 1], ["echo", 1]]);
  assert.equal(all.chars_kept_out, LOG.length - report.length);
  assert.equal(all.lines_kept_out, LOG.split("\n").length - report.split("\n").length);
  assert.deepEqual([all.runs, all.estimated_runs, all.fold], [2, 0, { enabled: false }]);
  assert.equal((await stats(box, "--tag", "ci")).runs, 1);
  assert.deepEqual(decode((await box.cartoon(["stats"])).stdout), all);
  const drawn = async () => (await box.sh("script -qc 'cartoon stats' /dev/null")).stdout;
  assert.match(await drawn(), /raw log opened\s+pytest +1 .* in 1 of 1\s[^]*\d{4}-\d\d-\d\d █+ [\d,]+\s*$/);
  box.configure('[command.deploy]\nlevel = "fold"');
  assert.match(await drawn(), /^Fold: min_lines=12 /m);
  assert.equal((await stats(box)).fold.head_lines, 10);

  await box.cartoon(["stats", "reset"]);
  await box.cartoon(["logs", "1"]);
  assert.deepEqual([(await stats(box)).runs, (await stats(box)).tokens_saved], [0, 0]);
});

sandboxTest("nothing is credited that the agent would never have been shown", async (box) => {
  installTests(box);
  const env = { CLAUDECODE: "1" };
  const report = (await box.cartoon(["tests"], { env })).stdout;
  await box.cartoon(["seq", "50000"], { env });
  const { by_command: [tests, seq], tokens_raw } = await stats(box);
  assert.equal(tests.tokens_saved, tokens(LOG.slice(0, 10_000)) - tokens(report));
  assert.equal(seq.tokens_saved, 0);
  assert.ok(tokens_raw > tokens(LOG));
});

sandboxTest("estimated counts are marked", async (box) => {
  await box.cartoon(["seq", "300000"]);
  box.configure('tokenizer = "approx"');
  await box.cartoon(["echo", "1234567"]);
  const { estimated_runs, by_command } = await stats(box);
  assert.deepEqual([estimated_runs, by_command.find(({ command }) => command === "echo").tokens_in], [2, 2]);
});

sandboxTest("a full ledger rolls into totals under many writers, and loses no run", async (box) => {
  const entry = (index) => ({
    version: 1,
    at: Date.now() - 1_800_000 - index * 60_000,
    kind: "run",
    command: `tool${index % 7}`,
    adapters: [],
    tags: [],
    runs: 1,
    tokensIn: 100,
    tokensOut: 10,
    charsIn: 400,
    charsOut: 40,
    linesIn: 9,
    linesOut: 2,
    tokensRaw: 100,
  });
  box.write(
    `${box.state}/stats.jsonl`,
    Array.from({ length: 100_000 }, (_, index) => `${JSON.stringify(entry(index))}\n`).join(""),
  );
  await Promise.all(Array.from({ length: 20 }, () => box.cartoon(["true"])));
  const size = readdirSync(box.state).reduce((sum, name) => sum + statSync(`${box.state}/${name}`).size, 0);
  assert.ok(size < 2 ** 21, `${size} bytes`);
  const { runs, tokens_saved } = await stats(box);
  assert.deepEqual([runs, tokens_saved], [100_020, 9_000_000]);
  assert.equal((await stats(box, "--since", "20m")).runs, 20);
  assert.equal((await box.cartoon(["stats", "--since", "soon"])).status, 2);
});
