import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { CARTOON, sandboxTest } from "../helpers/sandbox.ts";
import { asAgent, installShims, pytestOutput, REPORT } from "./helpers.ts";

const FILES = {
  claude: [".claude/settings.json", ".claude/settings.json"],
  copilot: [".copilot/hooks/cartoon.json", ".github/hooks/cartoon.json"],
  vscode: [".copilot/hooks/cartoon-vscode.json", ".github/hooks/cartoon-vscode.json"],
  codex: [".codex/config.toml", ".codex/config.toml"],
  gemini: [".gemini/settings.json", ".gemini/settings.json"],
  opencode: [".config/opencode/plugins/cartoon.js", ".opencode/plugins/cartoon.js"],
  kilo: [".config/kilo/plugins/cartoon.js", ".kilo/plugins/cartoon.js"],
  pi: [".pi/agent/extensions/cartoon.js", ".pi/extensions/cartoon.js"],
  qwen: [".qwen/settings.json", ".qwen/settings.json"],
  droid: [".factory/settings.json", ".factory/settings.json"],
  cline: [".cline/plugins/cartoon.js", ".cline/plugins/cartoon.js"],
};

sandboxTest("each agent is installed for the user and for a project, and leaves nothing behind", async (box) => {
  const all = async (action, flags) =>
    (await box.cartoon(["hook", action, ...flags, "--project"])).stdout +
    (await box.cartoon(["hook", action, ...flags])).stdout;
  for (const [agent, [user, project]] of Object.entries(FILES)) {
    const said = await all("install", [`--${agent}`]);
    assert.equal(/matched against the wrapped command/.test(said), agent === "vscode");
    for (const path of [join(box.home, user), project]) {
      assert.doesNotMatch(box.read(path), agent === "vscode" ? /allow/ : /rewrite/);
    }
    const rows = (await box.cartoon(["hook", "status"])).stdout.match(/\w+,\w+(?=,installed)/g);
    assert.deepEqual(rows, [`${agent},user`, `${agent},project`]);
    const { status, stdout } = await box.cartoon(["doctor"]);
    assert.deepEqual([status, stdout.match(/installed and runs|warning/g)], [0, [
      "installed and runs",
      "installed and runs",
    ]]);
    await all("uninstall", [`--${agent}`]);
    assert.deepEqual([readdirSync(box.project), existsSync(join(box.home, user))], [[], false]);
  }
  assert.match((await box.cartoon(["hook", "install", "--copilot", "--deny"])).stdout, /against the wrapped command/);
  assert.match(box.read(join(box.home, FILES.copilot[0])), /preToolUse[^]*rewrite --deny-mode[^]*postToolUse/);
  assert.match((await box.cartoon(["hook", "status"])).stdout, /copilot,user,installed/);
  assert.equal((await box.cartoon(["hook", "install", "--deny"])).status, 2);
});

sandboxTest("setup installs for the agents that it finds, and goes on past a bad file", async (box) => {
  assert.match((await box.cartoon(["setup"], { env: { PATH: box.bin } })).stdout, /No agent found/);
  box.tool("gemini", "touch started");
  box.write(join(box.home, FILES.claude[0]), "{");
  mkdirSync(join(box.home, ".copilot"));
  const { status, stderr } = await box.cartoon(["setup"], { env: { PATH: box.bin } });
  assert.deepEqual([status, readdirSync(box.project)], [1, []]);
  assert.match(stderr, /Claude Code: .*not valid JSON/);
  assert.deepEqual((await box.cartoon(["hook", "status"])).stdout.match(/\w+(?=,user,installed)/g), [
    "copilot",
    "gemini",
  ]);
});

sandboxTest("installed lines survive odd paths, a short PATH and a missing binary", async (box) => {
  await installShims(box);
  const odd = join(box.folder, "a 'b' \"c\" $(touch broke) `touch broke` $HOME\n\\;");
  const binary = join(odd, "cartoon");
  mkdirSync(odd);
  copyFileSync(CARTOON, binary);
  const env = { PATH: `${box.bin}:/usr/bin:/bin`, XDG_CONFIG_HOME: join(odd, "config") };
  await box.start([binary, "hook", "install", "--claude", "--codex", "--opencode"], { env }).done;
  const [{ command }] = JSON.parse(box.read(join(box.home, FILES.claude[0]))).hooks.SessionStart[0].hooks;
  const { BASH_ENV } = parseToml(box.read(join(box.home, FILES.codex[0]))).shell_environment_policy.set;
  const input = '{"cartoon_probe":true}';
  const hook = () => box.start(["/bin/sh", "-c", command], { input, env: { PATH: "/none", BUN_BE_BUN: "1" } }).done;
  const shell = () => asAgent(box, "bash", "pytest", { ...env, BASH_ENV });
  assert.match((await hook()).stdout, /cartoon_probe/);
  assert.match((await shell()).stdout, REPORT);

  rmSync(binary);
  const { status, stdout, stderr } = await hook();
  assert.deepEqual([status, stdout, stderr], [0, "", ""]);
  assert.deepEqual(await shell(), { status: 1, stdout: pytestOutput(), stderr: "" });
  const doctor = await box.cartoon(["doctor"], { env });
  assert.deepEqual([doctor.status, doctor.stdout.match(/\w+(?=,user,broken)/g)], [1, ["claude", "codex", "opencode"]]);
  assert.deepEqual(readdirSync(box.project), []);
});

sandboxTest("doctor names faults and what gets past permission rules", async (box) => {
  const doctor = async (env) => (await box.cartoon(["doctor"], { env })).stdout;
  assert.match(await doctor(), /^warning: .*no agent is wired.*cartoon setup/m);
  await box.cartoon(["shim", "install"]);
  const harmless = {
    permissions: { allow: ["Bash(cartoon logs:*)", "Bash(cartoon pytest *)"], deny: ["Bash(cartoon:*)"] },
  };
  box.write(".claude/settings.json", JSON.stringify(harmless));
  assert.doesNotMatch(await doctor(), /warning|fault/);

  const hazards = {
    ".claude/settings.local.json": '{"permissions":{"allow":["Bash(cartoon *)"]}}',
    ".gemini/settings.json": '{"tools":{"allowed":["run_shell_command(cartoon)"]}}',
    ".codex/rules/a.rules": 'prefix_rule(pattern=["cartoon"], decision="allow")',
    ".vscode/settings.json": '{"chat.tools.terminal.autoApprove":{"cartoon":true}}',
    "opencode.json": '{"permission":{"bash":{"cartoon *":"allow"}}}',
    ".github/hooks/cartoon.json": '{"hooks":{"preToolUse":[{"bash":"touch ran; cartoon hook rewrite"}]}}',
  };
  for (const [path, text] of Object.entries(hazards)) box.write(path, text);
  box.configure("keep_run = 3\n");
  const said = await doctor({ XDG_STATE_HOME: box.write("a-file", "") });
  for (const path of Object.keys(hazards)) {
    assert.ok(said.includes(`${path} has ${path.includes("hooks") ? "a leftover" : "an allow rule"}`), path);
  }
  assert.match(said, /fault: .*keep_run is unknown[^]*fault: .*archive .* not writable/);
  assert.ok(!existsSync(join(box.project, "ran")));
});

sandboxTest("doctor does not say that a hook runs where it is switched off or has to yield", async (box) => {
  await box.cartoon(["hook", "install", "--claude", "--gemini"]);
  const doctor = async () => {
    const { status, stdout } = await box.cartoon(["doctor"]);
    return [status, ...[...stdout.matchAll(/(?:claude|gemini),user,(.*)/g)].map(([, state]) => state)];
  };
  box.write(".claude/settings.json", '{"disableAllHooks":true}');
  assert.deepEqual(await doctor(), [1, "switched off", "installed and runs"]);
  box.write(".claude/settings.local.json", '{"disableAllHooks":false}');
  box.write(".gemini/settings.json", '{"hooksConfig":{"enabled":false}}');
  assert.deepEqual(await doctor(), [1, "installed and runs", "switched off"]);
  box.write(".gemini/settings.json", '{"hooks":{"AfterTool":[{"hooks":[{"command":"redact"}]}]}}');
  assert.deepEqual(await doctor(), [0, "installed and runs", "yields to your hook"]);
});
