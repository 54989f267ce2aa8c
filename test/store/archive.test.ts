import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { pytestLog } from "../../scripts/sample-output.ts";
import { CARTOON, sandboxTest, sleep, until } from "../helpers/sandbox.ts";

const runs = (box) => readdirSync(`${box.state}/runs`).map(Number).filter(Boolean).sort((a, b) => a - b);
const mode = (path) => statSync(path).mode & 0o777;
const NOISY = ["sh", "-c", "yes the same line again | head -50"];

sandboxTest("a run is archived privately, and the ledger names no argument", async (box) => {
  await box.cartoon(["--tag", "ci", "sh", "-c", "echo out; echo err >&2; exit 3 # hunter2"]);
  const folder = `${box.state}/runs/1`;
  assert.deepEqual([box.read(`${folder}/stdout.log`), box.read(`${folder}/stderr.log`)], ["out\n", "err\n"]);
  const { version, exit, tags, cwd } = JSON.parse(box.read(`${folder}/meta.json`));
  assert.deepEqual({ version, exit, tags, cwd }, { version: 1, exit: 3, tags: ["ci"], cwd: box.project });
  for (const path of [box.state, `${box.state}/runs`, folder]) assert.equal(mode(path), 0o700);
  for (const name of [...readdirSync(folder), "../../stats.jsonl"]) assert.equal(mode(`${folder}/${name}`), 0o600);
  assert.equal(JSON.parse(box.read(`${box.state}/stats.jsonl`)).version, 1);
  assert.doesNotMatch(box.read(`${box.state}/stats.jsonl`), /hunter2/);

  await box.cartoon(["true"], { env: { XDG_STATE_HOME: `${box.folder}/xdg` } });
  assert.deepEqual(readdirSync(`${box.folder}/xdg/cartoon/runs`), ["1"]);
});

sandboxTest("50 runs at once, while pruning, get ids of their own and whole ledger lines", async (box) => {
  box.configure("keep_runs = 5");
  const all = await Promise.all(Array.from({ length: 50 }, () => box.cartoon(NOISY)));
  assert.deepEqual(all.map(({ stderr }) => stderr).filter(Boolean), []);
  assert.equal(new Set(all.map(({ stdout }) => /cartoon logs (\d+)/.exec(stdout)[1])).size, 50);
  assert.equal(box.read(`${box.state}/stats.jsonl`).trim().split("\n").map((line) => JSON.parse(line)).length, 50);
  await box.cartoon(["true"]);
  assert.equal(runs(box).length, 5);
  assert.match((await box.cartoon(["logs", "1"])).stderr, /run 1 was pruned/);
  assert.match((await box.cartoon(["logs", "9999"])).stderr, /there is no run 9999/);
});

sandboxTest("an oversized run keeps its head, its tail and its line numbers, and evicts nothing", async (box) => {
  box.configure("max_archive_mb = 1");
  await box.cartoon(["echo", "small"]);
  assert.equal((await box.sh("cartoon seq 900000 | cksum")).stdout, (await box.sh("seq 900000 | cksum")).stdout);
  await box.cartoon(["true"]);
  assert.deepEqual(runs(box), [1, 2, 3]);
  assert.ok(statSync(`${box.state}/runs/2/stdout.log`).size < 2 ** 20);
  const lines = async (range) => (await box.cartoon(["logs", "2", "--lines", range])).stdout;
  assert.equal(await lines("2-3"), "2\n3\n");
  assert.equal(await lines("899999-"), "899999\n900000\n");
  assert.match(await lines("400000-400001"), /^… cartoon: \d+ bytes before line \d+ were not kept/);
});

sandboxTest("the oldest runs make room", async (box) => {
  box.configure("max_archive_mb = 1");
  for (let count = 0; count < 4; count++) await box.cartoon(["seq", "70000"]);
  assert.deepEqual(runs(box), [3, 4]);
});

sandboxTest("without an archive there is no pointer and no cut", async (box) => {
  box.configure("keep_runs = 0");
  const failures = Array.from({ length: 300 }, (_, at) => [`test_${at}`, at + 1, `assert 'left ${at}' == 'right'`]);
  const { stdout } = await box.cartoon(["ingest", box.write("log", pytestLog(failures))]);
  assert.doesNotMatch(stdout, /raw_log|…/);
  assert.match(stdout, /test_299/);
  assert.deepEqual(readdirSync(box.state), ["stats.jsonl"]);
});

sandboxTest("where home cannot be written, a private temporary folder is used", async (box) => {
  box.write(`${box.home}/.local`, "a file in the way");
  const run = await box.cartoon(NOISY);
  assert.deepEqual([run.stdout, run.stderr], ["the same line again (×50)\nraw_log: cartoon logs t1\n", ""]);
  assert.equal((await box.cartoon(["logs", "t1"])).stdout, "the same line again\n".repeat(50));
  assert.equal(mode(`${box.env.TMPDIR}/cartoon-${process.getuid()}`), 0o700);
});

sandboxTest("where nothing can be written, the command still runs, with one warning", async (box) => {
  const run = await box.cartoon(["sh", "-c", "echo out; exit 5"], {
    env: { HOME: "/proc/none", TMPDIR: "/proc/none" },
  });
  assert.deepEqual([run.stdout, run.status], ["out\n", 5]);
  assert.match(run.stderr, /^cartoon: this run could not be recorded: .*\n$/);
});

sandboxTest("a disk that fills up in mid-run loses no output and gives no pointer", async (box) => {
  box.tool("big", "ulimit -Sf unlimited; seq 200000; yes the same line again | head -50; exit 4");
  const run = await box.sh("trap '' XFSZ; ulimit -Sf 200; cartoon big");
  assert.equal(run.stdout, `${(await box.sh("seq 200000")).stdout}the same line again (×50)\nexit: 4\n`);
  assert.equal(run.status, 4);
  assert.match(run.stderr, /^cartoon: this run could not be recorded: .*\n$/);
});

sandboxTest("damaged files, and those of the Rust cartoon, do no harm", async (box) => {
  const log = box.write("log", pytestLog([["test_a", 3, "assert 1 == 2"]]));
  box.tool("tests", `cat ${log}; exit 1`);
  await box.cartoon(["tests"]);
  await box.cartoon(["tests"]);
  box.write(`${box.state}/runs/1/meta.json`, "{ torn");
  box.write(`${box.state}/runs/2/report.json`, '{"reports":[null]}');
  box.write(`${box.state}/runs/20260101-101500-ab12/meta.json`, '{"id":"20260101-101500-ab12","argv":["ls"]}');
  box.write(
    `${box.state}/stats.jsonl`,
    '{"ts":"2026-01-01T10:15:00Z","cmd":"ls","tokens_in":9}\nnull\n{"version":1,"at":17',
  );
  const run = await box.cartoon(["tests"]);
  assert.deepEqual([run.status, run.stderr], [1, ""]);
  assert.match(run.stdout, /cartoon logs 3\n$/);
  assert.match((await box.cartoon(["logs"])).stdout, /^runs\[2\]/);
  assert.equal(JSON.parse((await box.cartoon(["stats", "--format", "json"])).stdout).runs, 1);
  assert.ok(readdirSync(`${box.state}/runs`).includes("20260101-101500-ab12"));
});

sandboxTest("after kill -9 at any moment, the next run works and the state can be read", async (box) => {
  box.configure("keep_runs = 3");
  box.tool("tests", `cat ${box.write("log", pytestLog([["test_a", 3, "assert 1 == 2"]]))}; exit 1`);
  const started = Date.now();
  await box.cartoon(["tests"]);
  const lifetime = Date.now() - started;
  for (let step = 1; step <= 25; step++) {
    const run = box.start([CARTOON, "tests"]);
    await sleep(lifetime * step / 25);
    run.child.kill("SIGKILL");
    await run.done;
  }
  const { stdout, stderr } = await box.cartoon(["tests"]);
  assert.deepEqual([stdout.split("\n")[0], stderr], ['pytest: "1 failed, 40 passed"', ""]);
  for (const command of ["logs", "last", "stats"]) assert.equal((await box.cartoon([command])).status, 0);
});

const logBytes = (box) =>
  runs(box).reduce(
    (sum, id) => sum + (statSync(`${box.state}/runs/${id}/stdout.log`, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

sandboxTest("the size holds while a run goes on, and a killed run evicts nothing", async (box) => {
  box.configure("max_archive_mb = 1");
  for (const word of ["one", "two"]) await box.cartoon(["echo", word]);
  const run = box.start([CARTOON, "--raw", "sh", "-c", "seq 1500000; exec sleep 60"]);
  let most = 0;
  await until(async () => {
    most = Math.max(most, logBytes(box));
    return (await box.cartoon(["logs", "3", "--lines", "1500000"])).stdout === "1500000\n";
  });
  run.child.kill("SIGKILL");
  await run.done;
  assert.ok(most < 1.3 * 2 ** 20 && logBytes(box) < 2 ** 20, `${most} bytes`);
  await box.cartoon(["seq", "50000"]);
  assert.deepEqual(runs(box), [1, 2, 3, 4]);
  const [, lost, resumes] = /(\d+) bytes before line (\d+)/.exec((await box.cartoon(["logs", "3"])).stdout);
  const kept = (await box.cartoon(["logs", "3"])).stdout.replace(/^… cartoon.*\n/m, "");
  assert.equal(kept.length + Number(lost), (await box.sh("seq 1500000")).stdout.length);
  assert.equal((await box.cartoon(["logs", "3", "--lines", resumes])).stdout, `${resumes}\n`);
});

sandboxTest("a huge run that an earlier version left behind is trimmed, and history stays", async (box) => {
  box.configure("max_archive_mb = 1");
  for (const word of ["one", "two"]) await box.cartoon(["echo", word]);
  await box.sh(`seq 900000 > ${box.state}/runs/2/stdout.log`);
  await box.cartoon(["true"]);
  assert.deepEqual([runs(box), logBytes(box) < 2 ** 20], [[1, 2, 3], true]);
  assert.equal((await box.cartoon(["logs", "2", "--lines", "900000"])).stdout, "900000\n");
});

sandboxTest("logs clear and keep_runs = 0 leave no argument on disk, and no id is used again", async (box) => {
  const leaks = async () => (await box.sh(`grep -rl hunter2 ${box.home} ${box.env.TMPDIR}`)).stdout;
  const fill = async () => {
    await box.cartoon(["echo", "hunter2"]);
    await box.cartoon(["echo", "hunter2"], { env: { XDG_STATE_HOME: "/proc/none" } });
  };
  await fill();
  const going = box.start([CARTOON, "cat"], { input: null });
  await until(() => runs(box).length === 2);
  assert.equal((await box.cartoon(["logs", "clear"])).stdout, "removed 2 runs\n");
  assert.deepEqual([await leaks(), runs(box)], ["", [2]]);
  going.child.stdin.end();
  await going.done;
  await box.cartoon(["logs", "clear"]);
  assert.match((await box.cartoon(["logs", "2"])).stderr, /pruned or cleared/);
  await fill();
  assert.deepEqual(runs(box), [3]);

  box.configure("keep_runs = 0");
  await box.cartoon(["true"]);
  assert.deepEqual([await leaks(), runs(box)], ["", []]);
});

sandboxTest("runs made in Claude Code's sandbox show in the user's logs and stats", async (box) => {
  const sandbox = `${box.env.TMPDIR}/claude-${process.getuid()}`;
  const readOnly = { XDG_STATE_HOME: "/proc/none" };
  await box.cartoon(["echo", "first"], { env: readOnly });
  await box.cartoon(["echo", "second"], { env: { ...readOnly, TMPDIR: sandbox, CLAUDE_CODE_TMPDIR: sandbox } });
  assert.match((await box.cartoon(["logs"])).stdout, /^runs\[2\].*\n +t2,.*echo second\n +t1,/);
  assert.equal((await box.cartoon(["logs", "t2"])).stdout, "second\n");
  assert.equal(JSON.parse((await box.cartoon(["stats", "--format", "json"])).stdout).runs, 2);
});
