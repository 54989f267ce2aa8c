import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@toon-format/toon";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { pytestLog } from "../../scripts/sample-output.ts";
import { Sample } from "../../src/discover/sample.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { assertFindings, SECRET } from "./sessions.ts";

const FOLDERS = { claude: ".claude/projects", codex: ".codex/sessions" };
const LOG = pytestLog([["test_a", 3, "assert 1 == 2"]], 100);
const oracle = new Tiktoken(o200k);
const tokens = (text) => oracle.encode(text).length;
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)).sort();

/** Copies a client's recorded transcripts into the home, and gives their paths. */
function copyRecorded(box, name, folder = join(box.home, FOLDERS[name])) {
  cpSync(join(import.meta.dirname, "transcripts", name), folder, { recursive: true });
  return filesIn(folder).filter((path) => path.endsWith(".jsonl"));
}

async function discover(box, args = [], options = {}) {
  const { status, stdout, stderr } = await box.cartoon(["discover", "--format", "json", ...args], options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Writes a session of Claude Code. A call is a command, its result, and what else its records should say. */
function writeSession(box, name, calls) {
  const records = calls.flatMap(([command, content = "ok", { tool = "Bash", ...fields } = {}], index) => {
    const id = `${name}-${index}`;
    const common = { timestamp: new Date().toJSON(), cwd: box.project, ...fields };
    const result = { type: "tool_result", tool_use_id: id, content, is_error: content.startsWith("Exit code") };
    return [
      {
        ...common,
        type: "assistant",
        message: { content: [{ type: "tool_use", id, name: tool, input: { command } }] },
      },
      { ...common, type: "user", message: { content: [result] } },
    ];
  });
  return box.write(join(box.home, FOLDERS.claude, "project", `${name}.jsonl`), jsonLines(records));
}

for (const name of Object.keys(FOLDERS)) {
  sandboxTest(`the sessions that ${name} recorded`, async (box) => {
    copyRecorded(box, name);
    await assertFindings(box, name);
  });
}

sandboxTest("it writes nothing, runs nothing and needs no program", async (box) => {
  for (const name of Object.keys(FOLDERS)) copyRecorded(box, name);
  writeSession(box, "a", [["touch ran; $(touch ran) `touch ran`", LOG]]);
  const state = () => filesIn(box.folder).map((path) => [path, statSync(path).mtimeMs]);
  const before = state();
  assert.equal((await discover(box, ["--example"], { env: { PATH: "" } })).calls, 25);
  assert.deepEqual(state(), before);
});

sandboxTest("a terminal gets bars, anything else TOON, and neither an argument", async (box) => {
  copyRecorded(box, "claude");
  writeSession(box, "a", [[`$(vault ${SECRET}) run`], [`TOKEN=${SECRET} npm run e2e`], [`'\x1b[2J ${SECRET}'`]]);
  assert.deepEqual(decode((await box.cartoon(["discover"])).stdout), await discover(box));
  const { stdout } = await box.sh("script -qc 'cartoon discover' /dev/null");
  assert.match(stdout, /^pytest +5 +[\d,]+ +[\d,]+ +9\d% +█{20,}░+\s[^]*^npm +1 /m);
  assert.doesNotMatch(stdout, /hunter2|e2e|\[2J/);
  assert.ok((await discover(box, ["--arguments"])).by_program.some(({ program }) => program === "npm run e2e"));
});

sandboxTest("the figures are those of the example, which is the call that saves most", async (box) => {
  writeSession(box, "a", [["cat saved.log", LOG], ["pytest -v", `Exit code 1\n${LOG}`], [
    "./small.sh",
    "a\n".repeat(99),
  ]]);
  const { example, tokens_read, tokens_saved } = await discover(box, ["--example"]);
  assert.deepEqual([example.command, example.before], ["pytest -v", `Exit code 1\n${LOG}`]);
  assert.match(example.after, /^Exit code 1\npytest: "1 failed, 100 passed"[^]*assert 1 == 2[^]*raw_log: /);
  assert.equal(tokens_saved, tokens(example.before) - tokens(example.after));
  assert.equal(tokens_read, tokens(LOG) + tokens(example.before) + tokens("a\n".repeat(99)));
  assert.equal((await discover(box, ["--example", "cat"])).example.after, LOG);
  assert.equal((await box.cartoon(["discover", "--example", "cargo"])).status, 1);
  assert.equal((await box.cartoon(["discover", "pytest"])).status, 2);
});

sandboxTest("the user's settings and adapters apply", async (box) => {
  copyRecorded(box, "claude");
  box.configure("[command.pytest]\nwrap = false");
  const adapter = 'name = "sync"\ncommands = ["sync-assets"]\nnoise = ["^Copied asset "]\n';
  box.write(join(box.home, ".config/cartoon/adapters/sync.toml"), adapter);
  const { by_program: [pytest, sync], adapter_candidates } = await discover(box);
  assert.deepEqual([pytest.tokens_saved, sync.saved_percent > 90, adapter_candidates], [0, true, []]);
});

sandboxTest("a run is repeated only where nothing can have changed", async (box) => {
  const [first, second] = ["npm test 2>&1 | tail -5", "cd /app && npm test | grep FAIL"];
  const sessions = [
    [1, first, second],
    [2, first, "grep -n total a.ts", second, "npm test"],
    [0, first, first],
    [0, first, "sed -i s/a/b/ a.ts", second],
    [0, first, "git stash", second],
    [0, first, ["", "ok", { tool: "Edit" }], second],
    [0, first, "npm test -- cart | tail -9"],
    [0, "cat a.ts | head -5", "cat a.ts | tail -5"],
  ];
  for (const [repeats, ...calls] of sessions) {
    writeSession(box, "a", calls.map((call) => typeof call === "string" ? [call] : call));
    assert.equal((await discover(box)).repeated_runs, repeats, calls.join("; "));
  }
});

sandboxTest("what cartoon had reduced is counted apart", async (box) => {
  const report = 'pytest: "1 passed"\nraw_log: cartoon logs 7';
  writeSession(box, "a", [["pytest", report], ["cartoon logs 7", LOG], ["cat README.md", report], [
    "cd cartoon && ls",
  ]]);
  const { calls, already_reduced } = await discover(box);
  assert.deepEqual([calls, already_reduced], [2, { calls: 2, tokens_read: tokens(report) + tokens(LOG) }]);
});

sandboxTest("--since and --project choose calls", async (box) => {
  const old = { timestamp: new Date(Date.now() - 40 * 86_400_000).toJSON() };
  writeSession(box, "a", [["a", "", old], ["b", "", { cwd: `${box.project}/sub` }], ["c", "", {
    cwd: `${box.project}2`,
  }]]);
  box.write(".git/HEAD", "");
  box.write("other/file", "");
  const programs = async (...args) =>
    (await discover(box, args, { cwd: join(box.project, "other") })).by_program.map(({ program }) => program).sort();
  assert.deepEqual(await programs("--since", "30d"), ["b", "c"]);
  assert.deepEqual(await programs("--project"), ["a", "b"]);
});

sandboxTest("it looks where the clients' variables say, and says where it looked", async (box) => {
  copyRecorded(box, "claude");
  const env = { CLAUDE_CONFIG_DIR: join(box.folder, "one"), CODEX_HOME: join(box.folder, "two") };
  const empty = await box.cartoon(["discover"], { env });
  assert.equal(empty.status, 0);
  assert.match(empty.stdout, /^calls: 0\n[^]*one\/projects,0\n.*two\/sessions,0/);
  assert.match(empty.stderr, /no transcript was found/);
  copyRecorded(box, "codex", join(env.CODEX_HOME, "archived_sessions"));
  assert.deepEqual((await discover(box, [], { env })).looked_in.map(({ transcripts }) => transcripts), [0, 0, 4]);
});

sandboxTest("damage is skipped and counted, and costs nothing else", async (box) => {
  const [path] = copyRecorded(box, "claude");
  const whole = await discover(box);
  box.write(path, `\ufeff${box.read(path).replaceAll("\n", "\r\n")}\nnull\n\0\xff\n{"type":"user"}\n{"type":"new"}\n`);
  appendFileSync(path, '{"type":"user","message":{"content":[{"ty');
  symlinkSync("..", join(box.home, FOLDERS.claude, "-work-project/loop.d"));
  const damaged = await discover(box);
  assert.deepEqual([damaged.by_program, damaged.skipped.unreadable_files], [whole.by_program, 0]);
  assert.deepEqual([damaged.skipped.damaged_lines, damaged.skipped.unknown_records], [4, 1]);
});

sandboxTest("an output that the client saved is replayed only while its file is there", async (box) => {
  copyRecorded(box, "claude");
  const whole = await discover(box);
  rmSync(filesIn(box.home).find((path) => path.endsWith(".txt")));
  const { not_replayed, tokens_read, tokens_saved } = await discover(box);
  assert.deepEqual([not_replayed, tokens_read], [whole.not_replayed + 1, whole.tokens_read]);
  assert.ok(tokens_saved < whole.tokens_saved);
});

sandboxTest("Codex's copied history, and its transcripts without events, are read too", async (box) => {
  const paths = copyRecorded(box, "codex");
  const whole = await discover(box);
  const records = readFileSync(paths[0], "utf8").replace(/"timestamp":"\d{4}/g, '"timestamp":"2099');
  box.write(join(box.home, FOLDERS.codex, "2099/fork.jsonl"), records);
  assert.deepEqual((await discover(box)).by_program, whole.by_program);

  rmSync(join(box.home, FOLDERS.codex), { recursive: true });
  const script = 'const run = await tools.exec_command({cmd: "pytest -v"});\n';
  const printed = (text) => ["Script completed\nWall time 1 seconds\nOutput:\n", text].map((text) => ({ text }));
  const calls = [
    ["shell", { command: ["bash", "-lc", "pytest -v"] }, JSON.stringify({ output: LOG, metadata: { exit_code: 1 } })],
    ["shell_command", { command: "pytest -v" }, `Exit code: 1\nWall time: 0.4 seconds\nOutput:\n${LOG}`],
    ["exec", `${script}text(run)`, printed(JSON.stringify({ chunk_id: "a", exit_code: 1, output: LOG }))],
    ["exec", `${script}text(run.output);`, printed(LOG)],
  ];
  for (const [name, input, output] of calls) {
    const type = name === "exec" ? "custom_tool_call" : "function_call";
    const call = { type, name, ...name === "exec" ? { input } : { arguments: JSON.stringify(input) } };
    const items = [call, { type: `${type}_output`, output }].map((payload) => ({ type: "response_item", payload }));
    box.write(join(box.home, FOLDERS.codex, "old.jsonl"), jsonLines(items));
    const { by_program: [{ program, saved_percent }] } = await discover(box);
    assert.ok(program === "pytest" && saved_percent > 75, `${name}: ${saved_percent}`);
  }
});

sandboxTest("a long history is sampled, and the estimate is close", async (box) => {
  const view = "const total = items.reduce(add);\n".repeat(90);
  writeSession(box, "a", Array.from({ length: 4000 }, (_, index) => index % 8 ? ["cat a.ts", view] : ["pytest", LOG]));
  const [sampled, exact] = await Promise.all([discover(box), discover(box, ["--exact"])]);
  assert.deepEqual([sampled.calls, sampled.estimated_from < 4000, exact.estimated_from], [4000, true, undefined]);
  assert.ok(Math.abs(sampled.tokens_read / exact.tokens_read - 1) < 0.01);
  assert.ok(Math.abs(sampled.saved_percent - exact.saved_percent) < 1);
});

Deno.test("a sample keeps to its budget, and its weights restore the sum", () => {
  const sample = new Sample(1_000_000);
  const costs = Array.from({ length: 100_000 }, (_, index) => 10 + (index % 97) ** 2);
  costs.forEach((cost, index) => sample.add(cost, cost, (index + 1) * Math.SQRT2 % 1));
  const sum = (values) => values.reduce((total, value) => total + value);
  const drawn = sample.draw();
  assert.ok(sum(drawn.map(({ item }) => item)) <= 1_000_000);
  assert.ok(Math.abs(sum(drawn.map(({ item, weight }) => item * weight)) / sum(costs) - 1) < 0.1);
});
