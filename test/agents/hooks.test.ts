import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { plainCheck } from "../../src/agents/hooks/rewrite.ts";
import { CARTOON, ROOT, sandboxTest, sleep } from "../helpers/sandbox.ts";
import { asAgent, callHook, installShims, pytestOutput, REPORT } from "./helpers.ts";

const FAILING = pytestOutput();
const PASSING = pytestOutput(true);
const TIMESTAMP = "2026-01-01T00:00:00Z";

/** For each client: its payload for a finished command, and the text in a reply. */
const CLIENTS = {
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
    text: (reply) => reply.reason ?? readFileSync(reply.hookSpecificOutput.tailToolCallRequest.args.file_path, "utf8"),
  },
  opencode: {
    payload: (command, output, exit, _box, more = {}) => ({
      input: { tool: "bash", args: { command } },
      output: { output, metadata: { exit, ...more } },
    }),
    text: (reply) => reply.output,
  },
  pi: {
    payload: (command, text, exit, _box, more = {}) => {
      const content = [{ type: "text", text: exit ? `${text}\n\nCommand exited with code ${exit}` : text }];
      return { pi: { tool: "bash", input: { command }, content, isError: exit !== 0, ...more } };
    },
    text: (reply) => reply.content[0].text,
  },
  cline: {
    payload: (command, text, exit) => {
      const run = {
        query: command,
        result: exit ? `[Command exited with code ${exit}]\n${text}` : text,
        success: exit === 0,
      };
      return { cline: { tool: "run_commands", input: { command }, run } };
    },
    text: (reply) => reply.result,
  },
  qwen: {
    payload(command, output, exit, box) {
      const text = `Directory: (root)\nOutput (stdout and stderr combined): ${output.trimEnd()}\n` +
        `Execution Error: (none)\nExit Code: ${exit}\nSignal: (none)\nProcess Group PGID: (none)`;
      const tool_response = exit ? { error: text, error_type: "shell_execute_error" } : { llmContent: text };
      const call = { tool_name: "run_shell_command", tool_input: { command }, tool_response };
      const event = exit
        ? { hook_event_name: "PostToolBatch", tool_calls: [call] }
        : { hook_event_name: "PostToolUse", ...call };
      return {
        timestamp: TIMESTAMP,
        cwd: box.project,
        transcript_path: join(box.home, ".qwen/projects/a/chats/1.jsonl"),
        ...event,
      };
    },
    text: (reply) => reply.stopReason ?? reply.hookSpecificOutput.updatedToolOutput.llmContent,
  },
};

async function shown(box, client, command, output, exit = 0, more = undefined) {
  const reply = await callHook(box, client, CLIENTS[client].payload(command, output, exit, box, more));
  return reply && CLIENTS[client].text(reply);
}

sandboxTest("a post-tool hook gives the report with the exit code", async (box) => {
  assert.match(await shown(box, "opencode", "cd a && /opt/bin/pytest -v", PASSING), /^pytest: 300 passed\nraw_log/);
  const endings = {
    copilot: /\n<shellId: 0 completed with exit code 1>$/,
    gemini: /^<untrusted_context>\npytest[^]*\nExit Code: 1\n<\/untrusted_context>$/,
    opencode: /^exit: 1$/m,
    pi: /\n\nCommand exited with code 1$/,
    cline: /^\[Command exited with code 1\]\npytest/,
    qwen: /\nExit Code: 1\n/,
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
  const elsewhere = box.write("whole.txt", PASSING);
  assert.match(await shown(box, "pi", "pytest", "the end", 0, { file: elsewhere }), /300 passed/);

  const link = join(box.env.TMPDIR, "2-copilot-tool-output-a.txt");
  symlinkSync(saved, link);
  for (const path of [link, elsewhere, box.write("3-copilot-tool-output-a.txt", FAILING)]) {
    assert.equal(await shown(box, "copilot", "pytest", notice(path), 1), undefined);
  }

  box.write(
    saved,
    Array.from({ length: 3000 }, (_, at) => at === 900 ? "fatal: no disk" : `構築の手順 ${at}`).join("\n"),
  );
  const fitted = await shown(box, "copilot", "make", notice(saved), 2);
  assert.ok(Buffer.byteLength(fitted) < 20_000 && fitted.includes("fatal: no disk"));
});

sandboxTest("it leaves files, a program's own text, reports, unfinished runs and other clients alone", async (box) => {
  const commands = [
    "cat log",
    "cd a && head -400 log | sed 1d",
    "./unwrapped.sh",
    "cartoon pytest",
    "CARTOON_NO_WRAP=1 pytest",
  ];
  box.configure('[command."unwrapped.sh"]\nwrap = false\n');
  await Promise.all(
    Object.entries(CLIENTS).map(async ([client, { payload }]) => {
      assert.equal(await shown(box, client, "python a.py", '{\n  "same": 1\n}\n\n\n'.repeat(40)), undefined);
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
  const bash = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "pytest" } };
  assert.equal(await callHook(box, "claude", { ...bash, tool_response: { stdout: PASSING } }), undefined);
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

  const call = (tool_name) =>
    callHook(box, "claude", {
      hook_event_name: "PostToolUse",
      tool_name,
      tool_input: {},
      tool_response: [{ type: "text", text: listing }],
    });
  assert.ok(isFolded((await call("mcp__ssh__run")).hookSpecificOutput.updatedMCPToolOutput[0].text));
  assert.equal(await call("mcp__ssh__read"), undefined);
  box.write(
    ".claude/settings.json",
    '{"hooks":{"PostToolUse":[{"matcher":"mcp__.*","hooks":[{"command":"redact"}]}]}}',
  );
  assert.equal(await call("mcp__ssh__run"), undefined);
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

sandboxTest("a payload that comes slowly is waited for, as long as it keeps coming", async (box) => {
  const payload = JSON.stringify(CLIENTS.pi.payload("pytest", PASSING, 0));
  const hook = box.start([CARTOON, "hook", "pi"], { input: null });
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
  const { hookSpecificOutput: refusal } = await callHook(box, "rewrite --deny-mode", vscode);
  assert.deepEqual([refusal.permissionDecision, refusal.updatedInput], ["deny", undefined]);
  assert.equal(await callHook(box, "rewrite --deny-mode --copilot", vscode), undefined);
  assert.equal(await callHook(box, "rewrite --deny-mode --vscode", copilot), undefined);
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
  const input = JSON.stringify(CLIENTS.pi.payload(`pytest ${"$(".repeat(50_000)}`, PASSING, 0));
  const { status, stdout, stderr } = await box.cartoon(["hook", "pi"], { input });
  assert.deepEqual([status, stdout, stderr], [0, "", "cartoon: a command of more than 16000 characters is ignored\n"]);
});

sandboxTest("any launcher gets a report, and a file beside it stays whole", async (box) => {
  for (const command of ["./run_tests.sh", "/abs/.venv/bin/python -m pytest", "pytest 2>&1 | tail -400"]) {
    assert.match(await shown(box, "copilot", command, FAILING, 1), REPORT, command);
  }
  const source = "def a():\n\n\n    pass\n    pass\n    pass\n";
  const text = await shown(box, "opencode", "pytest; cat a.py", PASSING + source);
  assert.ok(text.startsWith("pytest: 300 passed\n") && text.includes(source), text);
});

sandboxTest("runs in two folders are not compared with each other", async (box) => {
  const inFolder = {
    opencode: (payload, workdir) => Object.assign(payload.input.args, { workdir }),
    gemini: (payload, dir_path) => Object.assign(payload.tool_input, { dir_path }),
  };
  for (const [client, setFolder] of Object.entries(inFolder)) {
    const run = async (folder, output, exit) => {
      const payload = CLIENTS[client].payload(`pytest # ${client}`, output, exit, box);
      setFolder(payload, folder);
      return CLIENTS[client].text(await callHook(box, client, payload));
    };
    await run("a", FAILING, 1);
    assert.doesNotMatch(await run("b", PASSING, 0), /fixed/);
    assert.match(await run(join(box.project, "a"), PASSING, 0), /1 fixed/);
  }
});

sandboxTest("a command that Copilot leaves running is reduced when it is read later", async (box) => {
  const call = async (toolName, toolArgs, text) => {
    const toolResult = { resultType: "success", textResultForLlm: text };
    const reply = await callHook(box, "copilot", { sessionId: "s", toolName, toolArgs, toolResult });
    return reply && CLIENTS.copilot.text(reply);
  };
  const running = (id) => `<command with shellId: ${id} is still running after 30 seconds. Use read_bash to wait.>`;
  const ended = (id) => `<shellId: ${id} completed with exit code 1>`;
  const soFar = await call(
    "bash",
    { command: "pytest -v" },
    `${FAILING.slice(0, FAILING.indexOf("[200]"))}\n${running(0)}`,
  );
  assert.ok(soFar.length < 700 && soFar.includes("test_total[7]") && soFar.endsWith(running(0)), soFar);
  assert.doesNotMatch(soFar, /cut short/);
  await call("bash", { command: "cat log", mode: "async" }, "<command started in background with shellId: 1>");

  const report = await call("read_bash", { shellId: "0" }, FAILING + ended(0));
  assert.match(report, REPORT);
  assert.ok(report.endsWith(ended(0)) && !report.includes("rerun"), report);
  for (const shellId of ["1", "7"]) {
    assert.equal(await call("read_bash", { shellId }, FAILING + ended(shellId)), undefined);
  }
  assert.deepEqual(readdirSync(`${box.state}/unfinished`), []);
});

sandboxTest("where Gemini might refuse read_file, no result depends on it", async (box) => {
  const rule = (lines) => `[[rule]]\n${lines}\npriority = 100\n`;
  const refusals = [
    [".gemini/policies/a.toml", rule('toolName = ["glob", "read_file"]\ndecision = "deny"')],
    [".gemini/policies/a.toml", rule('toolName = "*"\ndecision = "ask_user"')],
    [".gemini/settings.json", '{"tools":{"exclude":["read_file"]}}'],
    [".gemini/settings.json", '{"tools":{"core":["run_shell_command(pytest)"]}}'],
    [".gemini/settings.json", '{"hooks":{"BeforeTool":[{"matcher":"read_.*","hooks":[{"command":"guard"}]}]}}'],
  ];
  const reply = (output, exit) => callHook(box, "gemini", CLIENTS.gemini.payload("pytest", output, exit, box));
  for (const [name, text] of refusals) {
    const path = box.write(join(box.home, name), text);
    assert.equal(await reply(PASSING, 0), undefined, text);
    assert.match((await reply(FAILING, 1)).reason, REPORT);
    rmSync(path);
  }
  box.write(".gemini/policies/a.toml", rule('toolName = "run_shell_command"\ncommandPrefix = "rm"\ndecision = "deny"'));
  assert.ok((await reply(PASSING, 0)).hookSpecificOutput.tailToolCallRequest);
  const input = JSON.stringify(CLIENTS.gemini.payload("pytest", PASSING, 0, box));
  box.tool("client", "sh -c 'cartoon hook gemini || true'; true");
  assert.equal((await box.sh("client --policy rules.toml", { input })).stdout, "");
});

sandboxTest("nothing is shown that has not passed a hook of the user's", async (box) => {
  const hooks = (event, matcher) =>
    JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ command: "redact" }] }] } });
  const racing = [
    ["copilot", ".claude/settings.local.json", "PostToolUse"],
    ["copilot", ".github/hooks/redact.json", "postToolUse"],
    ["copilot", join(box.home, ".copilot/hooks/redact.json"), "PostToolUse"],
    ["gemini", join(box.home, ".gemini/extensions/guard/hooks/hooks.json"), "AfterTool"],
    ["qwen", ".qwen/settings.json", "PostToolUse"],
  ];
  for (const [client, name, event] of racing) {
    for (const matcher of [undefined, "*", "Edit|Bash|run_shell_command", "Edit|write_file"]) {
      box.write(name, hooks(event, matcher));
      assert.equal(
        await shown(box, client, "pytest", PASSING) !== undefined,
        matcher === "Edit|write_file",
        `${client} ${matcher}`,
      );
    }
  }

  // A plugin gets the result as the one before it has left it, so only the saved file is out of bounds.
  const file = box.write("whole.txt", FAILING);
  box.write(".opencode/plugins/redact.ts", 'export const Redact = () => ({ "tool.execute.after": redact });');
  box.write(join(box.home, ".pi/agent/settings.json"), '{"packages":["npm:redact"]}');
  for (const [client, saved] of [["opencode", { truncated: true, outputPath: file }], ["pi", { file }]]) {
    assert.match(await shown(box, client, "pytest", FAILING, 1), REPORT);
    assert.equal(await shown(box, client, "pytest", FAILING, 1, saved), undefined);
  }
});

sandboxTest("the raw log lies where the agent may read it, and goes with its run", async (box) => {
  for (const client of ["copilot", "gemini", "qwen"]) {
    const [, file] = /^raw_file: (.+)$/m.exec(await shown(box, client, "pytest", FAILING, 1));
    assert.equal(box.read(file).trimEnd(), FAILING.trimEnd());
    await box.cartoon(["logs", "clear"]);
    assert.ok(!existsSync(file));
  }
});

Deno.test("only one plain test, lint or type-check command is rewritten", async () => {
  const plain = [
    "pytest -k 'a; b' tests/*.py",
    'npx jest -t "x y"',
    "npm run lint",
    "go vet ./...",
    "tsc",
    "./gradlew test",
  ];
  for (const script of plain) assert.equal(await plainCheck(` ${script} # why\n`), script);
  const others = [
    ...["make", "npm ci", "npm run build", "go build", "cartoon pytest", "pytest --pdb", "pytest\nrm x", "pytest 'a"],
    ...["pytest; rm x", "pytest && rm x", "pytest | tail", "pytest > x", "pytest &", "A=1 pytest", "pytest $A"],
    ...["pytest $(rm x)", 'pytest "`rm x`"', "pytest <(rm x)", "(pytest)", "! pytest", "time pytest", "pytest <<< x"],
    ...["sudo pytest", "bash -c 'pytest; rm x'", "test -f x", "./delete-tests.sh", "git checkout x", "rm test"],
  ];
  for (const script of others) assert.equal(await plainCheck(script), undefined, script);
});

sandboxTest("under Droid only the supervised command is reduced, and the user's BASH_ENV still loads", async (box) => {
  await installShims(box);
  const [CLAUDE_ENV_FILE, own] = [box.write("env.sh", ""), box.write("own.sh", "MINE=loaded")];
  await callHook(box, "droid", { hook_event_name: "SessionStart", CLAUDE_ENV_FILE }, { BASH_ENV: own });
  const env = Object.fromEntries(
    [...box.read(CLAUDE_ENV_FILE).matchAll(/^export (\w+)=(.*)/gm)].map((match) => match.slice(1)),
  );
  const line = "echo $MINE; pytest";
  const supervisor = `watch_owner() { :; }; command_shell=bash; "$command_shell" -c '${line}'; exit $?`;
  const supervised = await asAgent(box, "bash", supervisor, env);
  assert.deepEqual([supervised.status, supervised.stdout.startsWith("loaded\n")], [1, true]);
  assert.match(supervised.stdout, REPORT);
  assert.equal((await asAgent(box, "bash", line, env)).stdout, `loaded\n${FAILING}`);
});
