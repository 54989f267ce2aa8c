// Sessions of the real Claude Code and Codex against the mock model, and what `discover` has to find in them.
// `npx bun test/discover/record.ts` keeps their transcripts for the tests that need no client.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS } from "../live/agents/clients.ts";
import { converse, prepare } from "../live/agents/harness.ts";

export const SECRET = "hunter2-token";

const SYNC = 'for i in $(seq 150); do echo "Copied asset $((i * 7919)) to bucket-$((i % 9))"; done';
const ALL_THREE = `--keep-duplicates${" test_numbers.py".repeat(3)}`;

/** Too long for either client to show, in a run that passes. */
const LONG_PASS = `pytest -v -k 'not 7' ${ALL_THREE}`;

const COMMON = [
  "pytest -v -k 'accepted and (7 or 11)'",
  "pytest -q 2>&1 | tail -2",
  "cat test_numbers.py",
  "pytest -q 2>&1 | grep refused",
  `sync-assets --token ${SECRET}`,
  "eslint src",
  LONG_PASS,
  "cartoon pytest -v",
];

const inScript = (command, ms = 30_000) =>
  `await tools.exec_command({cmd: ${JSON.stringify(command)}, yield_time_ms: ${ms}})`;

function prepareProject(box, name) {
  prepare(box, name);
  box.tool("sync-assets", SYNC);
  box.write(join(box.home, ".claude/settings.json"), '{"permissions":{"allow":["Bash"],"deny":["Bash(eslint:*)"]}}');
}

export const SESSIONS = {
  async claude(box) {
    prepareProject(box, "claude");
    const { argv } = CLIENTS.claude;
    const input = { description: "Test", prompt: "Do the subtask", run_in_background: false };
    await converse(box, "claude", argv, [...COMMON, "pytest -v", { name: "Agent", input, subagent: ["ls"] }]);
    await converse(box, "claude", [...argv, "--continue", "--fork-session"], ["git --version"]);
  },

  async codex(box) {
    prepareProject(box, "codex");
    const start = CLIENTS.codex.argv.slice(0, -1);
    const spawn = { name: "spawn_agent", namespace: "multi_agent_v1", subagent: ["ls"] };
    await converse(box, "codex", [...start, "go"], [
      ...COMMON,
      { name: "exec_command", input: { cmd: "sleep 1; pytest -v -k 'accepted and 44'", yield_time_ms: 250 } },
      { name: "write_stdin", input: { session_id: "<session>", chars: "", yield_time_ms: 30000 } },
      { ...spawn, input: { message: "Do the subtask", fork_context: true } },
    ]);
    // The bundled models call the shell from a script.
    const scripting = [...start, "--model", "gpt-6.2-sol"];
    await converse(box, "codex", [...scripting, "go"], [
      { script: `text(${inScript("pytest -v -k 'accepted and (7 or 12)'")})` },
      { script: `text((${inScript(LONG_PASS)}).output); text((${inScript("jest; sync-assets")}).output.length)` },
      { script: `text(${inScript("echo starting; sleep 1; pytest -v -k 'accepted and 3'", 250)})` },
      { script: 'text(await tools.write_stdin({session_id: "<session>", chars: "", yield_time_ms: 30000}))' },
    ]);
    const newest = readdirSync(join(box.home, ".codex/sessions"), { recursive: true }).sort().at(-1);
    const [id] = /[\da-f-]{36}(?=\.jsonl$)/.exec(newest);
    await converse(box, "codex", [...scripting, "fork", id, "go"], [{ script: `text(${inScript("git --version")})` }]);
  },
};

const EXPECTED = {
  claude: {
    programs: { "pytest": 5, "sync-assets": 1, "cat": 1, "eslint": 1, "ls": 1, "git": 1 },
    counts: { calls: 10, repeated_runs: 1, cut_by_client: 2, replayed_in_part: 3, not_replayed: 1 },
    copied: 9,
  },
  codex: {
    programs: { "pytest": 8, "sync-assets": 1, "cat": 1, "eslint": 1, "ls": 1, "git": 1, "jest": 1 },
    counts: { calls: 14, repeated_runs: 1, cut_by_client: 2, replayed_in_part: 4, not_replayed: 2 },
    copied: 0,
  },
};

/** Checks what `discover` says of one client's sessions. */
export async function assertFindings(box, name) {
  const { status, stdout, stderr } = await box.cartoon(["discover", "--format", "json"]);
  assert.deepEqual([status, stderr], [0, ""]);
  const found = JSON.parse(stdout);
  const { programs, counts, copied } = EXPECTED[name];
  assert.deepEqual(Object.fromEntries(found.by_program.map(({ program, calls }) => [program, calls])), programs);
  assert.deepEqual(Object.fromEntries(Object.keys(counts).map((key) => [key, found[key]])), counts);
  assert.deepEqual(found.skipped, { damaged_lines: 0, unknown_records: 0, copied_calls: copied, unreadable_files: 0 });
  assert.equal(found.already_reduced.calls, 1);
  assert.deepEqual(found.adapter_candidates.map(({ program }) => program), ["sync-assets"]);
  const [pytest, ...others] = found.by_program;
  assert.ok(pytest.program === "pytest" && pytest.saved_percent > 75, stdout);
  assert.deepEqual(others.filter(({ tokens_saved }) => tokens_saved !== 0), []);
  assert.ok(!stdout.includes(SECRET) && !stdout.includes("test_numbers"), stdout);
}
