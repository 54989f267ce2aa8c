// Wiring that version 0.1 wrote, with this binary in its place.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../src/store/digest.ts";
import { CARTOON, sandboxTest } from "../helpers/sandbox.ts";
import { callHook, pytestOutput, REPORT } from "./helpers.ts";
import { installRoutes, runLine } from "./routes.ts";

const codexFile = (box) => `codex-${digest(join(box.home, ".codex")).slice(0, 16)}.sh`;

function writeReleased(box, name, path) {
  const values = { cartoon: CARTOON, home: box.home, codex: codexFile(box) };
  const text = readFileSync(join(import.meta.dirname, "released", `${name}.txt`), "utf8");
  return box.write(join(box.home, path), text.replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]));
}

sandboxTest("the old shell functions run each command once, and give way to the startup file", async (box) => {
  await installRoutes(box);
  box.tool("pytest", "echo ran >>count; cat ../false.log; exit 3");
  const lastLine = `${pytestOutput().split("\n").at(-2)}\n`;
  const cases = [["pytest", 3, REPORT], ["set -o pipefail; pytest | tail -1", 3, lastLine], [
    "pytest",
    3,
    REPORT,
    true,
  ]];
  for (const [line, status, output, isConfigured] of cases) {
    const shims = writeReleased(box, "shims.sh", ".config/cartoon/shims.sh");
    // The functions write themselves again when the configuration is newer.
    if (isConfigured) await box.sh(`touch -d '+1 minute' ${box.configure("")}`);
    box.write("count", "");
    const result = await runLine(box, "exec", "bash", `echo line >>count; ${line}`);
    assert.deepEqual([result.status, result.stderr, box.read("count")], [status, "", "line\nran\n"], line);
    assert[typeof output === "string" ? "equal" : "match"](result.stdout, output);
    assert.match(box.read(shims), /^# cartoon's shell startup file/);
  }
});

for (const upgrades of [false, true]) {
  sandboxTest(`uninstall restores the user's files ${upgrades ? "after" : "without"} a setup`, async (box) => {
    const settings = writeReleased(box, "settings.json", ".claude/settings.json");
    writeReleased(box, "receipt.json", `.local/state/cartoon/installs/${digest(settings)}.json`);
    const config = writeReleased(box, "config.toml", ".codex/config.toml");
    writeReleased(box, "shims.sh", `.config/cartoon/${codexFile(box)}`);
    const response = { stdout: pytestOutput(true), stderr: "" };
    const payload = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "pytest" } };
    assert.equal(await callHook(box, "claude", { ...payload, tool_response: response }), undefined);
    if (upgrades) {
      await box.cartoon(["setup"], { env: { PATH: box.bin } });
      assert.deepEqual(Object.keys(JSON.parse(box.read(settings)).hooks), ["SessionStart"]);
      assert.match(box.read(config), /^ZDOTDIR = /m);
    }
    const doctor = await box.cartoon(["doctor"]);
    assert.deepEqual([doctor.status, /outdated/.test(doctor.stdout)], [0, !upgrades], doctor.stdout);
    await box.cartoon(["hook", "uninstall", "--claude", "--codex"]);
    assert.deepEqual([box.read(settings), box.read(config)], ['{ "hooks": {}, "model": "x" }\n', 'model = "x" # mine']);
    const folder = join(box.home, ".config/cartoon");
    assert.deepEqual(existsSync(folder) ? readdirSync(folder) : [], []);
  });
}
