import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import manifest from "../../package.json" with { type: "json" };
import { ADAPTERS } from "../../adapters/mod.ts";
import { rootSpec } from "../../src/cli/commands.ts";
import { pytestLog } from "../../scripts/sample-output.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

const FAILING = pytestLog([["test_a", 3, "assert 1 == 2"]]);

sandboxTest("every command has help", async (box) => {
  const names = (spec) => [spec.name, ...(spec.subcommands ?? []).flatMap(names)];
  for (const name of names(await rootSpec())) {
    const run = await box.cartoon([...name.split(" ").filter(Boolean), "--help"]);
    assert.equal(run.status, 0, name);
    assert.ok(run.stdout.includes(`\n  cartoon ${name}`), name);
  }
  assert.equal((await box.cartoon(["--version"])).stdout, `cartoon ${manifest.version}\n`);
  assert.deepEqual(
    decode((await box.cartoon(["adapters"])).stdout).adapters.map(({ name }) => name),
    ADAPTERS.map(({ name }) => name),
  );
});

sandboxTest("a bad flag is an error with a suggestion, and nothing runs", async (box) => {
  for (
    const [flags, message] of [
      [["--fromat", "json"], "unknown flag --fromat; did you mean --format?"],
      [["-raw"], "unknown flag -r; did you mean --raw?"],
      [["--format", "yaml"], '--format is one of auto, toon, json, not "yaml"'],
      [["--max-tokens", "0"], '--max-tokens takes a whole number of 1 or more, not "0"'],
      [["--raw=yes"], "--raw takes no value"],
    ]
  ) {
    const run = await box.cartoon([...flags, "echo", "ran"]);
    assert.deepEqual([run.status, run.stdout, run.stderr], [2, "", `cartoon: ${message}\n`]);
  }
  assert.equal((await box.cartoon([])).status, 2);
});

sandboxTest(
  "flags after the command are the command's, and -- reaches a program named like a subcommand",
  async (box) => {
    box.tool("logs", 'echo "$@"');
    assert.equal((await box.cartoon(["--tag", "t", "--", "logs", "--raw", "--help"])).stdout, "--raw --help\n");
  },
);

sandboxTest("a log reads the same from a file and a pipe, however it was saved", async (box) => {
  const report = async (args, input) => (await box.cartoon(args, { input })).stdout.replace(/raw_log.*\n/, "");
  const clean = await report(["-"], FAILING);
  assert.match(clean, /^pytest: "1 failed, 40 passed"\n/);
  const windows = `\ufeff${FAILING.replaceAll("\n", "\r\n")}`;
  for (const saved of [FAILING, windows, Buffer.from(windows, "utf16le"), Buffer.from(windows, "utf16le").swap16()]) {
    assert.equal(await report(["ingest", box.write("log", saved)]), clean);
  }
  const latin1 = await box.cartoon(["-"], {
    input: Buffer.from(FAILING.replace("1 == 2", "'caf\xe9' == 2"), "latin1"),
  });
  assert.match(latin1.stdout, /assert 'café' == 2/);
});

sandboxTest("ingest takes the command and the exit status as given", async (box) => {
  const log = box.write("log", pytestLog());
  const failed = await box.cartoon(["ingest", log, "--exit", "3"]);
  assert.match(failed.stdout, /^exit: 3$/m);
  assert.equal(failed.status, 3);
  assert.equal((await box.cartoon(["ingest", log, "--command", "cat log"])).stdout, pytestLog());
  assert.match((await box.cartoon(["ingest", "missing.log"])).stderr, /no such file.*missing\.log/i);
  assert.match((await box.cartoon(["ingest", "."])).stderr, /is a folder/);
});

sandboxTest("--junit reads fresh files, and says which it passes over", async (box) => {
  const xml =
    '<testsuite tests="3"><testcase name="a"/><testcase name="b"/><testcase name="c" file="c.x" line="4"><failure message="went wrong"/></testcase></testsuite>';
  box.tool(
    "runner",
    `seq -f 'running check %g of many' 3; mkdir -p out; echo '${xml}' > out/new.xml; echo '<testsuite' > out/torn.xml; exit 1`,
  );
  await box.sh(`mkdir out; echo '${xml}' > out/old.xml; touch -d yesterday out/old.xml`);
  const run = await box.cartoon(["--junit", "out", "runner"]);
  assert.match(run.stdout, /junit: "1 failed, 2 passed"\n.*\n.*went wrong/);
  assert.match(run.stderr, /stale.*1 file in out\n.*torn\.xml was ignored/);
});

sandboxTest("a JUnit file in Latin-1 is read, with a note that names the cause", async (box) => {
  const xml = '<testsuite><testcase name="caf\xe9"><failure message="no milk"/></testcase></testsuite>';
  box.write("run.log", "done\n");
  for (const [encoding, note] of [["latin1", /^cartoon: r\.xml is not UTF-8/], ["utf8", /^$/]]) {
    box.write("r.xml", Buffer.from(xml, encoding));
    const run = await box.sh("cartoon ingest --junit r.xml run.log");
    assert.match(run.stdout, /no milk/);
    assert.match(run.stderr, note);
  }
});
