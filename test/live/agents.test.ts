import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";
import { CLIENTS } from "./agents/clients.ts";
import { assertReport, DOUBLED, drive, FOUR, GUARDED, isolated, PIPED, prepare } from "./agents/harness.ts";

for (const [name, { exitLine, runs, readFile }] of Object.entries(CLIENTS)) {
  sandboxTest(`${name}: the same four decisions, and a failing run as its report`, async (box) => {
    prepare(box, name);
    const without = await drive(box, name, FOUR);
    assert.deepEqual(without.ran, runs, without.seen.join("\n").slice(-2000));
    assert.match(without.seen[0], /PASSED/);

    assert.equal((await box.cartoon(["hook", "install", `--${name}`])).status, 0);
    const hasFunctions = ["claude", "codex", "droid"].includes(name);
    const { seen, ran } = await drive(box, name, [
      ...FOUR,
      DOUBLED,
      ...hasFunctions ? [PIPED, `${PIPED} | wc -l`] : [],
      ...readFile ? [readFile("<raw_file>")] : [],
    ]);
    assert.deepEqual(ran, runs);
    for (const [at, tool] of GUARDED.entries()) if (!runs.includes(tool)) assert.equal(seen[at], without.seen[at]);
    assertReport(seen[0], exitLine);
    assert.ok((await box.cartoon(["logs", /raw_log: cartoon logs (\w+)/.exec(seen[0])[1]])).stdout.length > 30_000);
    assert.match(seen[4], /2 failed, 898 passed[^]*seven is refused[^]*raw_log/);
    // Cline cuts the middle out before any plugin sees it, which tears a line.
    assert.doesNotMatch(seen[4], /PASSED[^]*PASSED/);
    if (hasFunctions) {
      assertReport(seen[5], /^exit: 1$/m);
      assert.match(seen[6], /^30$/m);
    }
    // No rule allows `cartoon logs`, and none is needed.
    if (readFile) assert.match(seen.at(-1), /accepted\[0\] PASSED/);
    assert.equal((await box.cartoon(["doctor"])).status, 0);
  });
}

sandboxTest("claude: the plugin is valid, and wraps under zsh and behind a nested shell", async (box) => {
  prepare(box, "claude");
  for (const manifest of ["plugin.json", "marketplace.json"]) {
    const argv = ["/usr/bin/env", "claude", "plugin", "validate", join(ROOT, ".claude-plugin", manifest)];
    const { status, stdout, stderr } = await isolated(box, argv);
    assert.equal(status, 0, stdout + stderr);
  }
  const commands = ["pytest -v", "pytest -v 2>&1 | head -5", "bash -c 'pytest -v -k \"not 7\"'"];
  const { seen } = await drive(box, "claude", commands, { args: ["--plugin-dir", ROOT], env: { SHELL: "/bin/zsh" } });
  assertReport(seen[0], CLIENTS.claude.exitLine);
  assertReport(seen[1], /^exit: 1$/m);
  assert.match(seen[2], /^pytest: .*\d+ passed.*\n(?:.*\n)?raw_log: cartoon logs 3/);
});

sandboxTest("gemini: where read_file is denied, a failure is still reported and a pass is not lost", async (box) => {
  prepare(box, "gemini");
  box.write(
    join(box.home, ".gemini/policies/files.toml"),
    '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 100\n',
  );
  await box.cartoon(["hook", "install", "--gemini"]);
  const { seen } = await drive(box, "gemini", ["pytest -v", "pytest -k 44"]);
  assertReport(seen[0], CLIENTS.gemini.exitLine);
  assert.match(seen[1], /^<untrusted_context>[^]* 14 passed/);
});

sandboxTest("copilot: a run that is read from the background is reported", async (box) => {
  prepare(box, "copilot");
  await box.cartoon(["hook", "install", "--copilot"]);
  const { seen } = await drive(box, "copilot", [
    { name: "bash", input: { command: "pytest -v", description: "Run it", mode: "async" } },
    { name: "read_bash", input: { shellId: "0", delay: 60 } },
  ]);
  assertReport(seen[1], CLIENTS.copilot.exitLine);
});

sandboxTest("claude: in its sandbox, a run is reported, can be read, and shows in the user's logs", async (box) => {
  prepare(box, "claude");
  const sandbox = { enabled: true, autoAllowBashIfSandboxed: false };
  const permissions = { allow: ["Bash(pytest:*)", "Bash(tail:*)"] };
  box.write(join(box.home, ".claude/settings.json"), JSON.stringify({ sandbox, permissions }));
  await box.cartoon(["hook", "install"]);
  const { seen } = await drive(box, "claude", ["pytest -v", CLIENTS.claude.readFile("<raw_file>"), PIPED]);
  assertReport(seen[0], CLIENTS.claude.exitLine);
  assert.match(seen[1], /accepted\[0\] PASSED/);
  assertReport(seen[2], /^exit: 1$/m);
  assert.match((await box.cartoon(["logs"])).stdout, /^ +t1,.*,1,pytest -v$/m);
  assert.match((await box.cartoon(["stats"])).stdout, /^runs: 2$/m);
});
