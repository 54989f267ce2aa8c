// The examples of docs/harnesses.md, on the real frameworks. That of `reduce` is in release/library.ts.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { harnessExample } from "../helpers/doc-example.ts";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";
import { assertReport, converse, isolated, PIPED, prepare } from "./agents/harness.ts";

const framework = (path) => join(installToolchain("harnesses").folder, path);

sandboxTest("the Claude Agent SDK gets reports from the plugin, under its own rules", async (box) => {
  prepare(box, "claude");
  symlinkSync(framework("node_modules"), join(box.project, "node_modules"));
  box.write("agent.mjs", harnessExample("agent.mjs").replace("/path/to/cartoon", ROOT));
  const steps = ["pytest -v", PIPED, "cartoon logs grep 'accepted.449' 1", "jest --ci"];
  const [plain, piped, raw, unlisted] = await converse(box, "claude", ["node", "agent.mjs"], steps);
  assertReport(plain, /^Exit code 1$/m);
  assertReport(piped, /^exit: 1$/m);
  assert.match(raw, /accepted\[449\] PASSED/);
  assert.match(unlisted, /approval/);
});

sandboxTest("a Python harness gets reports and files through cartoon -c", async (box) => {
  prepare(box, "claude");
  box.write("shell_tool.py", harnessExample("shell_tool.py"));
  const script = "import json, sys, shell_tool; print(json.dumps([shell_tool.run(line) for line in sys.argv[1:]]))";
  const { stdout } = await isolated(box, [
    framework("bin/python"),
    "-c",
    script,
    "pytest -v",
    PIPED,
    "cat shell_tool.py",
  ]);
  const [plain, piped, file] = JSON.parse(stdout);
  assert.deepEqual([plain[0], piped[0], file], [1, 0, [0, box.read("shell_tool.py")]]);
  assertReport(plain[1], /^pytest: /);
  assertReport(piped[1], /^exit: 1$/m);
});

sandboxTest("mini-swe-agent gets reports, and submits what it printed", async (box) => {
  prepare(box, "claude");
  box.write("cartoon_environment.py", harnessExample("cartoon_environment.py"));
  const commands = ["pytest -v", "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT; yes same | head -40"];
  // The framework's own stand-in for a model.
  const outputs = commands.map((command) => ({ role: "assistant", content: "", extra: { actions: [{ command }] } }));
  box.write("model.yaml", JSON.stringify({ model: { model_class: "deterministic", model_name: "mock", outputs } }));
  box.tool("mini", `exec ${framework("bin/mini")} "$@" -c mini.yaml -c model.yaml -y --exit-immediately -o run.json`);
  const line = `export MSWEA_CONFIGURED=1; ${harnessExample("mini --")}`;
  const { status, stdout, stderr } = await isolated(box, ["/bin/bash", "-c", line]);
  assert.equal(status, 0, stdout + stderr);
  const { messages, info } = JSON.parse(box.read("run.json"));
  const { raw_output, returncode } = messages.find(({ extra }) => extra?.raw_output).extra;
  assertReport(raw_output, /^pytest: /);
  assert.deepEqual([returncode, info.submission], [1, "same\n".repeat(40)]);
});
