import assert from "node:assert/strict";
import { sandboxTest } from "../helpers/sandbox.ts";

sandboxTest("each bad key or value gets one warning that names file and key, and the rest holds", async (box) => {
  const path = box.configure(
    'keep_run = 3\ntrace_lines = "many"\nkeep_runs = 0\n[compress]\nlevel = "hard"\n[command.x]\ndrop = ["("]\n',
  );
  const run = await box.cartoon(["sh", "-c", "yes the same line again | head -50; exit 9"]);
  assert.deepEqual([run.stdout, run.status], ["the same line again (×50)\nexit: 9\n", 9]);
  const warnings = run.stderr.trim().split("\n");
  assert.deepEqual(warnings.slice(0, 3), [
    `cartoon: ${path}: keep_run is unknown; did you mean keep_runs?`,
    `cartoon: ${path}: trace_lines must be a whole number, 0 or more`,
    `cartoon: ${path}: compress.level must be one of safe, aggressive, fold`,
  ]);
  assert.match(warnings[3], /command\.x\.drop .*regular expression/i);
  assert.equal(warnings.length, 4);
});

sandboxTest("a file that is not TOML is ignored, with its line", async (box) => {
  box.configure("keep_runs = 3\n[oops\n");
  const run = await box.cartoon(["echo", "ran"]);
  assert.equal(run.stdout, "ran\n");
  assert.match(run.stderr, /^cartoon: .*config\.toml: line 2: .*\n$/);
});

sandboxTest("a file reads the same however it was saved", async (box) => {
  const toml = "# café\r\nkeep_runs = 0\r\n";
  for (const saved of [`\ufeff${toml}`, Buffer.from(toml, "latin1"), Buffer.from(`\ufeff${toml}`, "utf16le")]) {
    box.configure(saved);
    const run = await box.cartoon(["sh", "-c", "yes the same line again | head -50"]);
    assert.deepEqual([run.stdout, run.stderr], ["the same line again (×50)\n", ""]);
  }
});

sandboxTest("a project's file cannot touch the archive or what is wrapped", async (box) => {
  box.write(".cartoon.toml", "keep_runs = 0\n[command.deploy]\nwrap = true\n");
  const run = await box.cartoon(["sh", "-c", "yes the same line again | head -50"]);
  assert.match(run.stdout, /raw_log/);
  assert.match(run.stderr, /keep_runs is not allowed.*\n.*command\.deploy\.wrap is not allowed/);
});

sandboxTest("a value in Latin-1, and a folder in the file's place, are named as the cause", async (box) => {
  box.configure(Buffer.from('[command.echo]\nkeep = ["café"]', "latin1"));
  box.write(".cartoon.toml/file", "");
  const { stderr } = await box.cartoon(["echo"]);
  assert.match(
    stderr,
    /config\.toml: command\.echo\.keep is not UTF-8.*\n.*\.cartoon\.toml: it is not a regular file/,
  );
});
