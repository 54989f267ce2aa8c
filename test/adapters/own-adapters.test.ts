import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";

const PAGE = readFileSync(join(ROOT, "docs/own-adapters.md"), "utf8");
const SCHEMA = /```toml\n([^]*?)```/.exec(PAGE)[1];
const PLACES = { user: "../home/.config/cartoon/adapters", project: ".cartoon/adapters" };

const lines = (count, text) => Array.from({ length: count }, (_, index) => `${text(index + 1)}\n`).join("");
const CHECKS = lines(40, (n) => `checking table_${n}.sql`);
const FINDINGS = lines(9, (n) => `orders.sql:${n}: error S12: column has no type`);

/** A tool that prints a text, and ends with the status that it is given. */
function printing(box, name, text) {
  box.tool(name, `cat ${box.write(`${name}.log`, text)}; exit $1`);
}

sandboxTest("the page's adapter passes its example, explains a log and reads its command", async (box) => {
  box.write(`${PLACES.user}/schema.toml`, SCHEMA);
  box.write("run.log", /```\n([^]*?)```/.exec(PAGE)[1]);
  const check = await box.cartoon(["adapters", "check", "run.log"]);
  assert.equal(check.status, 0);
  assert.ok(check.stdout.startsWith(/adapters check run\.log\n([^]*?)…/.exec(PAGE)[1]), check.stdout);
  assert.match((await box.cartoon(["adapters"])).stdout, /^ {2}schema,check-schema\.sh$/m);

  printing(box, "check-schema.sh", `${CHECKS}the cache is cold\n${FINDINGS}`);
  const { stdout, status } = await box.cartoon(["check-schema.sh", "1"]);
  assert.equal(status, 1);
  assert.match(stdout, /^the cache is cold\nschema: 9 errors\n/);
  printing(box, "other.sh", CHECKS + FINDINGS);
  assert.equal((await box.cartoon(["other.sh", "1"])).stdout, CHECKS + FINDINGS);
});

sandboxTest("a cue wakes an adapter under any command, with its headings, details and summary", async (box) => {
  box.write(
    `${PLACES.user}/style.toml`,
    String.raw`cues = "style check"
heading = '^== (?P<file>\S+)$'
diagnostics = '^ (?<line>\d+) (?<message>.+)$'
detail = '^   hint: (?<detail>.+)$'
noise = '^style check'
summary = '^done: (?<counts>.+)$'
severity = "warning"`,
  );
  printing(
    box,
    "make",
    `style check 1.0\n== a.css\n${lines(30, (n) => ` ${n} too wide\n   hint: wrap it`)}done: 30 remarks\n`,
  );
  const { reports: [{ counts, diagnostics }], stdout } = JSON.parse(
    (await box.cartoon(["--format", "json", "make"])).stdout,
  );
  assert.deepEqual([counts, stdout], [{ remarks: 30 }, []]);
  assert.deepEqual(diagnostics[1], {
    severity: "warning",
    file: "a.css",
    line: 2,
    message: "too wide",
    details: ["wrap it"],
  });
});

sandboxTest("an example that differs fails the check with a diff", async (box) => {
  const path = box.write("schema.toml", SCHEMA.replace("2 errors", "3 errors"));
  const { stdout, status } = await box.cartoon(["adapters", "check", path]);
  assert.equal(status, 1);
  assert.match(stdout, /line 5: .*\n(?:.*\n)*-schema: 3 errors\n\+schema: 2 errors\n/);
});

sandboxTest("a bad file gets a warning with its line, and the command runs", async (box) => {
  const faults = {
    "commands = 'echo'\nnoise = [\n  'a',\n  '(b',\n]": /line 4: noise has an invalid pattern: missing closing/,
    "commands = 'echo'\nnois = 'a'": /line 2: nois is unknown.*noise/,
    "commands = 'echo'\ndiagnostics = '(?<mesage>.+)'": /line 2: .*"mesage".*message/,
    "commands = 'echo'\n\nnoise = \"\\d\"": /line 3: /,
    "commands = 'echo'\n[[example]]\ninput = ''\noutput = ''\nnoise = 'a'": /line 5: noise .* above/,
    "noise = 'a'": /commands or cues/,
    "commands = 'echo'\nname = 'exit'\nnoise = 'a'": /line 2: name /,
    '"\\u001b[2J" = 1': /\\u001b/,
  };
  for (const [source, warning] of Object.entries(faults)) {
    box.write(`${PLACES.project}/bad.toml`, source);
    const { stdout, stderr } = await box.cartoon(["echo", "a"]);
    assert.equal(stdout, "a\n");
    assert.match(stderr, /^cartoon: \S+bad\.toml: .*; the adapter is ignored\n$/);
    assert.match(stderr, warning);
  }
  symlinkSync("/dev/zero", join(box.project, PLACES.project, "zero.toml"));
  const { stderr, status } = await box.cartoon(["adapters", "check"]);
  assert.deepEqual([status, /zero\.toml: it is not a regular file/.test(stderr)], [1, true]);
});

sandboxTest("no pattern hangs, and a slow one is given up", async (box) => {
  const log = CHECKS + lines(300, (n) => `${"a".repeat(9000)}!${n}`);
  printing(box, "tool", log);
  box.write(`${PLACES.user}/slow.toml`, "commands = 'tool'\nnoise = ['^(a+)+$', '^checking', '(a?){400}a*\\b!\\d$']");
  const { stdout, stderr } = await box.cartoon(["tool", "0"]);
  assert.ok(stdout === log);
  assert.match(stderr, /slow\.toml:2 is too slow/);
});

sandboxTest("a project's adapter hides no error line, no reason for a failure and no file", async (box) => {
  const reason = "the quota is used up";
  const log = `${CHECKS}${reason}\n12 | ${reason} again\nERROR cache is cold\n`;
  printing(box, "deploy", log);
  const hiding = [
    "noise = '.*'",
    "summary = '.*'",
    "diagnostics = '^(?<message>.)'\nseverity = 'note'",
    "diagnostics = '^(?<message>checking .*)|^(?<severity>.*)'",
    "diagnostics = '^(?<message>checking .*)|^(?<column>.*)'",
    "diagnostics = '^(?<message>checking .*|the .*)'",
    "diagnostics = '^(?<message>checking .*)'\ndetail = '^(?<detail>)(?!checking)'",
    "diagnostics = '^(?<message>ERROR.*)'\nheading = '(?<file>.)'",
  ];
  for (const rule of hiding) {
    box.write(`${PLACES.project}/hide.toml`, `commands = ["deploy", "cat"]\n${rule}`);
    const failed = (await box.cartoon(["deploy", "3"])).stdout;
    for (const fact of [reason, `${reason} again`, "ERROR cache is cold"]) {
      assert.ok(failed.includes(fact), `${rule}\n${failed}`);
    }
    assert.match((await box.cartoon(["deploy", "0"])).stdout, /ERROR cache is cold/, rule);
    assert.equal((await box.cartoon(["cat", "deploy.log"])).stdout, log, rule);
  }
  box.write(`${PLACES.project}/hide.toml`, "commands = 'deploy'\nnoise = '^checking'");
  assert.doesNotMatch((await box.cartoon(["deploy", "0"])).stdout, /checking/);
});

sandboxTest("groups keep their text after characters outside ASCII", async (box) => {
  box.write(`${PLACES.user}/schema.toml`, SCHEMA);
  printing(box, "check-schema.sh", `${CHECKS}größe🙂.sql:4: error S12: 列 has no type\n`);
  assert.match((await box.cartoon(["check-schema.sh", "1"])).stdout, /"größe🙂\.sql:4",S12,列 has no type\n/);
});

sandboxTest("behind a filter, the findings that it hid are reported", async (box) => {
  box.write(`${PLACES.user}/schema.toml`, SCHEMA);
  printing(box, "check-schema.sh", FINDINGS + CHECKS);
  // Many such scripts end with 0 whatever they find.
  const { stdout } = await box.cartoon(["-c", "check-schema.sh 0 2>&1 | tail -2"]);
  assert.match(stdout, /^schema: 9 errors\n.*\n.*column has no type\n.*\nexit: 0\nraw_log: .*\n$/);
});

sandboxTest("learn suggests nothing for noise that an adapter already takes", async (box) => {
  box.write(`${PLACES.user}/schema.toml`, SCHEMA);
  printing(box, "check-schema.sh", CHECKS.repeat(5));
  for (let count = 0; count < 3; count++) await box.cartoon(["check-schema.sh", "0"]);
  assert.match((await box.cartoon(["learn"])).stdout, /^# nothing to suggest/);
});
