import assert from "node:assert/strict";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { codexEdit } from "../../src/agents/settings/codex-variables.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

const OTHER = '{"matcher": "Edit", "hooks": [{"type": "command", "command": "format"}]}';

const SETTINGS = [
  "",
  "{}",
  "{\n}\n",
  '{"model":"x"}',
  '{\n\t"model": "x" // the best\n}',
  '\ufeff// mine\r\n{\r\n    "env": { "A": "é" }, /* trailing */\r\n}\r\n',
  '{ "hooks": {} }',
  '{\n  "hooks": {\n    "SessionStart": [],\n    "PostToolUse": [ /* none yet */ ]\n  },\n  "model": "x"\n}\n',
  `{\n  "hooks": {\n    "PostToolUse": [\n      ${OTHER} // keep\n    ]\n  }\n}\n`,
  `{"hooks":{"Stop":[]},"hooks":{"PostToolUse":[${OTHER},]}}`,
];

const CODEX = [
  "",
  'model = "x" # mine',
  '\ufeffmodel = "x"\r\n\r\n[tui]\r\nsince = 2020-01-01\r\n',
  '[shell_environment_policy]\ninherit = "all"\n\n[tui]\n',
  '[shell_environment_policy.set] # mine\nA = "1"\n',
  "[shell_environment_policy.set]\n",
  '[shell_environment_policy]\nset = { A = "1" }\n',
  "[shell_environment_policy]\nset = {}\n",
  '[shell_environment_policy]\nset.A = "1"\n',
  'shell_environment_policy = { inherit = "all" }\n',
  'shell_environment_policy.set.A = "1"\n[tui]\n',
  'notes = """\n[shell_environment_policy.set]\n"""\n',
  '# BASH_ENV is mine\n[shell_environment_policy.set]\nBASH_ENV = "/mine.sh"\n',
];

/** Installs twice and uninstalls, and gives the text that stood in between. */
async function roundTrip(box, [command, ...flags], path, original) {
  box.write(path, original);
  const run = async (action) => {
    const { status, stderr } = await box.cartoon([command, action, ...flags]);
    assert.equal(status, 0, stderr);
    return box.read(path);
  };
  const installed = await run("install");
  assert.equal(await run("install"), installed);
  assert.equal(await run("uninstall"), original);
  if (original.includes("\r\n")) assert.doesNotMatch(installed, /[^\r]\n/);
  return installed.replace("\ufeff", "");
}

sandboxTest("JSON settings keep all that they had, and come back byte for byte", async (box) => {
  box.configure('[tokenjuice]\nextra_tools = ["mcp__ci__log"]\n');
  for (const original of SETTINGS) {
    const installed = await roundTrip(box, ["hook"], join(box.home, ".claude/settings.json"), original);
    const errors = [];
    const { hooks } = parseJson(installed, errors, { allowTrailingComma: /,\s*(\/\*.*\s*)?[\]}]/.test(original) });
    assert.deepEqual(errors, [], installed);
    for (const event of ["SessionStart", "PostToolUse"]) {
      assert.match(hooks[event].at(-1).hooks[0].command, /hook claude/);
    }
    for (const [kept] of original.matchAll(/\/[/*].*|"format"/g)) {
      assert.ok(installed.includes(kept.split("*/")[0]), kept);
    }
  }
});

sandboxTest("Codex's table is found however it is spelt", async (box) => {
  for (const original of CODEX) {
    const installed = await roundTrip(box, ["hook", "--codex"], join(box.home, ".codex/config.toml"), original);
    const { BASH_ENV, A, CARTOON_BASH_ENV } = parseToml(installed).shell_environment_policy.set;
    assert.match(BASH_ENV, /\/cartoon\/codex-\w+\.sh$/);
    assert.deepEqual([A, CARTOON_BASH_ENV], [/A = "(1)"/.exec(original)?.[1], /\/mine\.sh/.exec(original)?.[0]]);
  }
  assert.deepEqual(readdirSync(box.home).filter((name) => name === ".config"), []);
});

Deno.test("any path can stand in Codex's file", () => {
  const path = '/a "b"\n\x7f/cartoon/codex-1.sh';
  const edit = codexEdit("config.toml", { BASH_ENV: path });
  assert.equal(parseToml(edit.add("")).shell_environment_policy.set.BASH_ENV, path);
  assert.equal(edit.remove(edit.add("")), "");
});

sandboxTest("the instructions are one marked block", async (box) => {
  const block = (await box.cartoon(["instructions", "print"])).stdout;
  for (const original of ["", "# Rules", "# Rules\n", "# Rules\r\n\r\n", "# Rules\r"]) {
    const installed = await roundTrip(box, ["instructions"], "AGENTS.md", original);
    assert.ok(installed.startsWith(original) && installed.replaceAll("\r", "").endsWith(block));
  }
  await roundTrip(box, ["instructions", "--copilot"], ".github/copilot-instructions.md", "Be brief.\n");
  box.write("AGENTS.md", "<!-- cartoon:begin -->\nmy own text\n");
  assert.match((await box.cartoon(["instructions", "install"])).stderr, /AGENTS\.md was left as it is/);
});

sandboxTest("an uninstall keeps what the user has changed since", async (box) => {
  const path = box.write(join(box.home, ".claude/settings.json"), '{\n  "model": "x"\n}\n');
  await box.cartoon(["hook", "install"]);
  const settings = JSON.parse(box.read(path));
  settings.hooks.SessionStart[0].hooks.push({ type: "command", command: "mine" });
  box.write(path, JSON.stringify({ ...settings, theme: "dark" }, null, 2));
  await box.cartoon(["hook", "uninstall"]);
  const SessionStart = [{ hooks: [{ type: "command", command: "mine" }] }];
  assert.equal(box.read(path), JSON.stringify({ model: "x", hooks: { SessionStart }, theme: "dark" }, null, 2));
});

sandboxTest("links and modes stay, also a link to a file that is not there yet", async (box) => {
  const link = join(box.home, ".gemini/settings.json");
  box.write(join(box.home, ".gemini/other"), "");
  symlinkSync("../../project/real.json", link);
  await box.cartoon(["hook", "install", "--gemini"]);
  assert.match(box.read("real.json"), /hook gemini/);
  await box.cartoon(["hook", "uninstall", "--gemini"]);
  assert.ok(!existsSync(link));
  chmodSync(box.write("real.json", '{"a":1}'), 0o660);
  await box.cartoon(["hook", "install", "--gemini"]);
  assert.deepEqual([lstatSync(link).isSymbolicLink(), statSync(link).mode & 0o777], [true, 0o660]);
});

sandboxTest("a file that cannot be understood is left alone, with the cause", async (box) => {
  const cases = [
    ["--claude", ".claude/settings.json", '{\n"a": }', /not valid JSON \(line 2/],
    ["--claude", ".claude/settings.json", "[]", /JSON object/],
    ["--claude", ".claude/settings.json", '{"hooks":{"SessionStart":{}}}', /hooks\.SessionStart/],
    ["--claude", ".claude/settings.json", Buffer.from("\ufeff{}", "utf16le"), /UTF-16/],
    ["--claude", ".claude/settings.json", Buffer.from('{"a":"é"}', "latin1"), /not UTF-8/],
    ["--codex", ".codex/config.toml", "\n[a", /not valid TOML \(line 2/],
    ["--opencode", ".config/opencode/plugins/cartoon.js", "// mine", /not a file that this cartoon wrote/],
  ];
  for (const [flag, name, content, cause] of cases) {
    const path = box.write(join(box.home, name), content);
    const { status, stderr } = await box.cartoon(["hook", "install", flag]);
    assert.deepEqual([status, stderr.includes(path), readFileSync(path)], [1, true, Buffer.from(content)]);
    assert.match(stderr, cause);
  }
});

sandboxTest("an uninstall that could not write gives the file back the next time", async (box) => {
  const path = box.write(join(box.home, ".claude/settings.json"), '{ "hooks": {} }');
  await box.cartoon(["hook", "install"]);
  assert.equal((await box.sh("trap '' XFSZ; ulimit -f 0; cartoon hook uninstall")).status, 1);
  await box.cartoon(["hook", "uninstall"]);
  assert.equal(box.read(path), '{ "hooks": {} }');
});
