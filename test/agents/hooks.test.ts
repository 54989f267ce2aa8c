import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { CARTOON, ROOT, sandboxTest, sleep } from "../helpers/sandbox.ts";
import { asAgent, callHook, installShims, pytestOutput, REPORT } from "./helpers.ts";

const FAILING = pytestOutput();
const PASSING = pytestOutput(true);
const TIMESTAMP = "2026-01-01T00:00:00Z";

/** For each client: its payload for a finished command, and the text in a reply. */
const CLIENTS = {
  claude: {
    payload: (command, stdout, _exit, _box, more = {}) => ({
      hook_event_name: "PostToolUse",
      tool_name: "Bash",
      tool_use_id: "1",
      tool_input: { command },
      tool_response: { stdout, stderr: "", interrupted: false, ...more },
    }),
    text: (reply) => reply.hookSpecificOutput.updatedToolOutput.stdout,
  },
  copilot: {
    payload: (command, text, exit) => ({
      timestamp: 1,
      toolName: "bash",
      toolArgs: JSON.stringify({ command }),
      toolResult: { resultType: "success", textResultForLlm: `${text}\n<shellId: 0 completed with exit code ${exit}>` },
    }),
    text: (reply) => reply.modifiedResult.textResultForLlm,
  },
  gemini: {
    payload: (command, text, exit, box) => ({
      hook_event_name: "AfterTool",
      timestamp: TIMESTAMP,
      transcript_path: join(box.home, "tmp/chats/session.json"),
      tool_name: "run_shell_command",
      tool_input: { command },
      tool_response: {
        llmContent: `<untrusted_context>\nOutput: ${text.trimEnd()}${exit ? `\nExit Code: ${exit}` : ""}\n` +
          "Process Group PGID: 9\n</untrusted_context>",
      },
    }),
    text: (reply) => readFileSync(reply.hookSpecificOutput.tailToolCallRequest.args.file_path, "utf8"),
  },
  opencode: {
    payload: (command, output, exit, _box, more = {}) => ({
      input: { tool: "bash", args: { command } },
      output: { output, metadata: { exit, ...more } },
    }),
    text: (reply) => reply.output,
  },
};

async function shown(box, client, command, output, exit = 0, more = undefined) {
  const reply = await callHook(box, client, CLIENTS[client].payload(command, output, exit, box, more));
  return reply && CLIENTS[client].text(reply);
}

sandboxTest("a post-tool hook gives the report with the exit code", async (box) => {
  assert.match(await shown(box, "claude", "cd a && /opt/bin/pytest -v", PASSING), /^pytest: 300 passed\nraw_log/);
  const endings = {
    copilot: /\n<shellId: 0 completed with exit code 1>$/,
    gemini: /^<untrusted_context>\npytest[^]*\nExit Code: 1\n<\/untrusted_context>$/,
    opencode: /^exit: 1\n/,
  };
  for (const [client, ending] of Object.entries(endings)) {
    const text = await shown(box, client, "pytest -v", FAILING, 1);
    assert.match(text, REPORT);
    assert.match(text, ending);
  }
});

sandboxTest("it reads the saved output where the client has cut it, and fits what it shows", async (box) => {
  const saved = box.write(join(box.env.TMPDIR, "1-copilot-tool-output-a.txt"), FAILING);
  const notice = (path) => `Output too large to read at once (30 KB). Saved to: ${path}\nPreview`;
  assert.match(await shown(box, "copilot", "pytest", notice(saved), 1), REPORT);
  assert.match(await shown(box, "opencode", "pytest", "the end", 1, { truncated: true, outputPath: saved }), REPORT);
  const persistedOutputPath = box.write("whole.txt", PASSING);
  assert.match(await shown(box, "claude", "pytest", "the start", 0, { persistedOutputPath }), /300 passed/);

  const link = join(box.env.TMPDIR, "2-copilot-tool-output-a.txt");
  symlinkSync(saved, link);
  for (const path of [link, persistedOutputPath, box.write("3-copilot-tool-output-a.txt", FAILING)]) {
    assert.equal(await shown(box, "copilot", "pytest", notice(path), 1), undefined);
  }

  box.write(
    saved,
    Array.from({ length: 3000 }, (_, at) => at === 900 ? "fatal: no disk" : `構築の手順 ${at}`).join("\n"),
  );
  const fitted = await shown(box, "copilot", "make", notice(saved), 2);
  assert.ok(Buffer.byteLength(fitted) < 20_000 && fitted.includes("fatal: no disk"));
});

sandboxTest("it leaves pipelines, other commands, reports, unfinished runs and other clients alone", async (box) => {
  const commands = [
    "pytest | tail -400",
    "cat log",
    "pytest; cat log",
    "python a.py",
    "cartoon pytest",
    "CARTOON_NO_WRAP=1 pytest",
  ];
  await Promise.all(
    Object.entries(CLIENTS).map(async ([client, { payload }]) => {
      for (const command of commands) assert.equal(await shown(box, client, command, PASSING), undefined, command);
      assert.equal(await shown(box, client, "pytest", `${PASSING}raw_log: cartoon logs 4\n`), undefined);
      const own = payload("pytest", PASSING, 0, box);
      for (const other of Object.keys(CLIENTS).filter((other) => other !== client)) {
        assert.equal(await callHook(box, other, own), undefined);
      }
      for (const name of ["CARTOON_NO_WRAP", "CARTOON_NO_SHIM"]) {
        assert.equal(await callHook(box, client, own, { [name]: "0" }), undefined);
      }
    }),
  );
  const claude = CLIENTS.claude.payload("pytest", PASSING);
  for (const more of [{ turn_id: "1" }, { cursor_version: "2" }, { timestamp: TIMESTAMP }]) {
    assert.equal(await callHook(box, "claude", { ...claude, ...more }), undefined);
  }
  assert.equal(await shown(box, "claude", "pytest", PASSING, 0, { interrupted: true }), undefined);
  assert.equal(await shown(box, "opencode", "pytest", PASSING, null), undefined);
  assert.equal(await shown(box, "copilot", "pytest", PASSING, "pending"), undefined);
});

sandboxTest("with the fold level it folds every result but a viewer's, also of extra tools", async (box) => {
  box.configure('[compress]\nlevel = "fold"\n[tokenjuice]\nextra_tools = ["mcp__ssh__run"]\n');
  const listing = Array.from({ length: 200 }, (_, at) => `./src/file-${at}.ts`).join("\n");
  const isFolded = (text) =>
    text.includes("file-0.ts") && text.includes("file-199.ts") && !text.includes("file-100.ts");
  for (const client of Object.keys(CLIENTS)) {
    assert.ok(isFolded(await shown(box, client, "find . | sort", listing)), client);
    assert.equal(await shown(box, client, "git diff", listing), undefined);
  }
  assert.doesNotMatch(await shown(box, "claude", "pytest | tail -200", FAILING.slice(4000)), /^pytest:/m);

  const call = (tool_name) =>
    callHook(box, "claude", {
      hook_event_name: "PostToolUse",
      tool_name,
      tool_input: {},
      tool_response: [{ type: "text", text: listing }],
    });
  assert.ok(isFolded((await call("mcp__ssh__run")).hookSpecificOutput.updatedMCPToolOutput[0].text));
  assert.equal(await call("mcp__ssh__read"), undefined);
});

sandboxTest("an entry point ends well and in silence, whatever it is given", async (box) => {
  const odd = {
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_input: { command: "pytest" },
    tool_response: null,
  };
  for (const input of ["", "{", "null", "7", "[]", "\0\xff", '{"toolName":"bash","toolArgs":"{"}', odd]) {
    await Promise.all(["claude", "copilot --odd", "rewrite --deny-mode"].map(async (entry) => {
      assert.equal(await callHook(box, entry, input), undefined);
    }));
  }
  const open = box.start([CARTOON, "hook", "gemini"], { input: null });
  const huge = await box.cartoon(["hook", "claude"], { input: Buffer.alloc(65 << 20, " ") });
  assert.deepEqual([huge.status, huge.stdout, huge.stderr], [
    0,
    "",
    "cartoon: a payload of more than 64 MB is ignored\n",
  ]);
  assert.deepEqual([(await open.done).status, open.stdout], [0, ""]);
});

sandboxTest("a result whose stderr is no text is left alone", async (box) => {
  assert.equal(await shown(box, "claude", "pytest", PASSING, 0, { stderr: { text: "a warning" } }), undefined);
});

sandboxTest("a payload that comes slowly is waited for, as long as it keeps coming", async (box) => {
  const payload = JSON.stringify(CLIENTS.claude.payload("pytest", PASSING));
  const hook = box.start([CARTOON, "hook", "claude"], { input: null });
  for (let at = 0; at < 13; at++) {
    hook.child.stdin.write(payload[at]);
    await sleep(200);
  }
  hook.child.stdin.end(payload.slice(13));
  assert.match((await hook.done).stdout, /300 passed/);
});

sandboxTest("the pre-tool form answers only its own client, and never approves", async (box) => {
  const before = {
    hook_event_name: "PreToolUse",
    tool_use_id: "1",
    tool_input: { command: "pytest -q", goal: "test" },
  };
  const vscode = { ...before, timestamp: TIMESTAMP, tool_name: "run_in_terminal" };
  const copilot = { timestamp: 1, toolName: "bash", toolArgs: { command: "pytest -q" } };
  assert.deepEqual(await callHook(box, "rewrite", vscode), {
    hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command: "cartoon pytest -q", goal: "test" } },
  });
  const { permissionDecision, permissionDecisionReason } = await callHook(box, "rewrite --deny-mode", copilot);
  assert.deepEqual([permissionDecision, permissionDecisionReason.endsWith(": cartoon pytest -q")], ["deny", true]);

  const claude = { ...before, tool_name: "Bash" };
  for (const payload of [claude, { ...claude, turn_id: "1" }, { ...vscode, cursor_version: "2" }]) {
    for (const entry of ["rewrite", "rewrite --deny-mode"]) {
      assert.equal(await callHook(box, entry, payload), undefined);
    }
  }
  assert.equal(await callHook(box, "rewrite", copilot), undefined);
  assert.equal(await callHook(box, "rewrite --deny-mode", vscode), undefined);
});

sandboxTest("the plugin's hook gives a session the functions, once", async (box) => {
  await installShims(box);
  const read = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
  assert.equal(read(".claude-plugin/plugin.json").version, read("package.json").version);
  const [{ command }] = read("hooks/hooks.json").hooks.SessionStart[0].hooks;
  const env = { CLAUDE_ENV_FILE: box.write("it's $(a) file.sh", "export MINE=1") };
  for (const _ of [1, 2]) {
    assert.equal((await box.sh(command, { env, input: '{"hook_event_name":"SessionStart"}' })).stdout, "");
  }
  assert.equal(box.read(env.CLAUDE_ENV_FILE).split("\n").length, 3);
  assert.match((await asAgent(box, "bash", '. "$CLAUDE_ENV_FILE" && [ $MINE = 1 ] && pytest', env)).stdout, REPORT);
});

sandboxTest("a command line too long to parse in time is left alone, with a note", async (box) => {
  const input = JSON.stringify(CLIENTS.claude.payload(`pytest ${"$(".repeat(50_000)}`, PASSING));
  const { status, stdout, stderr } = await box.cartoon(["hook", "claude"], { input });
  assert.deepEqual([status, stdout, stderr], [0, "", "cartoon: a command of more than 16000 characters is ignored\n"]);
});
