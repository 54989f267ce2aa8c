import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { instructionsEdit } from "../../../src/agents/install/instructions.ts";
import { applyEdit, readState, revertEdit } from "../../../src/agents/settings/apply-edit.ts";
import { codexEdit } from "../../../src/agents/settings/codex-variables.ts";
import type { Edit } from "../../../src/agents/settings/edit.ts";
import { hooksEdit } from "../../../src/agents/settings/hooks-edit.ts";
import { planCommand } from "../../../src/shell/plan.ts";
import { loadConfig } from "../../../src/config/load-config.ts";
import { configFile, configFolder } from "../../../src/config/paths.ts";
import { resolveSettings } from "../../../src/config/resolve-settings.ts";
import { applySections } from "../../../src/learn/apply-suggestions.ts";
import { reduce } from "../../../src/reduce.ts";
import { readSample, refusing, type Target } from "../target.ts";

const HOOKS = [
  readSample("hooks/hooks.json"),
  '// mine\r\n{\r\n\t"env": { "A": "é" }, /* last */\r\n}\r\n',
  '{\n  "hooks": {\n    "Stop": [\n      { "command": "fmt" } // keep\n    ],\n    "Start": [ /* none */ ]\n  }\n}\n',
  '{"hooks":{"Stop":[{"hooks":[{"command":"fmt"},]}]},"model":"x"}',
  '{ // a\n"hooks": { // b\n"Stop": [ // c\n] // d\n} // e\n}',
];

const CODEX = [
  'model = "x" # mine\r\n\r\n[tui]\r\nsince = 2020-01-01\r\nkeys = [{ a = 1 }, {}]\r\n',
  '[shell_environment_policy]\ninherit = "all"\nset = { A = "1", SHLVL = "2" }\n\n[tui]\n',
  "# BASH_ENV is mine\n[shell_environment_policy.set] # too\n\"BASH_ENV\" = '/mine.sh'\n",
  'shell_environment_policy = { inherit = "all" }\nnotes = """\n[shell_environment_policy.set]\n"""\n',
  'shell_environment_policy.set.A = "1"\n[[profiles]]\nlimit = 1e3',
];

const CONFIG = [
  'tokenizer = "approx"\nmax_tokens = 300\nkeep_runs = 5\ntrace_lines = 3\n\n[compress]\nlevel = "fold"\n',
  '[tokenjuice]\nmin_lines = 2\nhead_lines = 1\nmax_line_chars = 20\nextra_tools = ["a"]\n[compress]\nlevel = "fold"\n',
  '# mine\r\n[command.make]\r\nlevel = "aggressive"\r\ndrop = ["^step", "(?i)x+"]\r\nkeep = ["7"]\r\nwrap = true\r\n',
  'command = { make = { junit = "out.xml" } }\nmax_archive_mb = 0.5\nmcp.idle_seconds = 2',
];

/** An install is refused and leaves the file alone, or an uninstall gives it back. Resolves to the text in between. */
async function roundTrip(edit: Edit, text: string): Promise<string | undefined> {
  const current = () => readFileSync(edit.path, "utf8");
  writeFileSync(edit.path, text);
  if (!await refusing(() => applyEdit(edit))) return void assert.equal(current(), text);
  const installed = current();
  assert.equal(readState(edit).state, "installed");
  revertEdit(edit);
  assert.equal(current(), text);
  return installed;
}

/** The files that a user writes, and that cartoon reads or edits. */
export const SETTINGS: Target[] = [
  {
    name: "hook-settings",
    samples: HOOKS,
    async check(text, _, folder) {
      const entry = { hooks: [{ command: "ours" }] };
      const installed = await roundTrip(hooksEdit(join(folder, "settings.json"), { Stop: entry }, /^ours$/), text);
      if (installed === undefined) return;
      const before = parseJson(text.replace(/^\ufeff/, "")) ?? {};
      const hooks = { ...before.hooks, Stop: [...before.hooks?.Stop ?? [], entry] };
      assert.equal(JSON.stringify(parseJson(installed.replace(/^\ufeff/, ""))), JSON.stringify({ ...before, hooks }));
    },
  },
  {
    name: "codex-settings",
    samples: CODEX,
    async check(text, dice, folder) {
      const functions = `/${dice.pick(["home", 'it\'s "a"', "a\nb", "\x7f", "{é}"])}/cartoon/codex-1.sh`;
      const installed = await roundTrip(codexEdit(join(folder, "config.toml"), { BASH_ENV: functions }), text);
      if (installed === undefined) return assert.ok(!CODEX.includes(text));
      const policy = parseToml(installed, { integersAsBigInt: true }).shell_environment_policy;
      assert.equal((policy as { set: Record<string, string> }).set.BASH_ENV, functions);
    },
  },
  {
    name: "instructions",
    samples: ["# Rules\n\nBe brief.\n", "# Rules\r\n\r\n```\r\n<!-- note -->\r\n```"],
    check: (text, _, folder) => roundTrip(instructionsEdit(join(folder, "AGENTS.md")), text),
  },
  {
    name: "configuration",
    samples: CONFIG,
    async check(text) {
      mkdirSync(configFolder(), { recursive: true });
      writeFileSync(configFile(), text);
      const config = await loadConfig();
      for (const warning of config.warnings) assert.ok(warning.startsWith(configFile()) && !warning.includes("\n"));
      const settings = resolveSettings(config, await planCommand("make"), {});
      const log = Array.from({ length: 40 }, (_, step) => `step ${step} of the build\n`).join("");
      assert.doesNotMatch((await reduce({ ...settings, text: log, exitCode: 1 })).text, /NaN|undefined|\d\.\d/);

      if (config.warnings.length > 0) return;
      const applied = await refusing(() => (applySections(configFile(), { make: { level: "safe" } }), true));
      if (!applied) return assert.equal(readFileSync(configFile(), "utf8"), text);
      config.commands.set("make", { ...config.commands.get("make"), level: "safe" });
      assert.deepEqual({ ...await loadConfig(), warnings: [] }, { ...config, warnings: [] });
    },
  },
];
