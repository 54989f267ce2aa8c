// Version 0.1 fills a home, and this build then takes its place. test/agents/upgrade.test.ts has the old shell functions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { pytestLog, serviceLog } from "../../scripts/sample-output.ts";
import { CARTOON, sandboxTest, until } from "../helpers/sandbox.ts";
import { serverCommand } from "../mcp/mcp-test.ts";
import { protectedShop } from "../mcp/servers/http.ts";
import { CLIENTS } from "./agents/clients.ts";
import { assertReport, drive, prepare } from "./agents/harness.ts";

const released = (path) => join(installToolchain("released").folder, path);

const CONFIGURATION = `tokenizer = "o200k"
trace_lines = 10
keep_runs = 100
max_archive_mb = 2
max_tokens = 9000
heuristic = false

[compress]
level = "safe"

[tokenjuice]
min_lines = 12
head_lines = 3
tail_lines = 30
max_line_chars = 240
extra_tools = ["mcp__box__run"]

[mcp]
idle_seconds = 600

[command."npm run e2e"]
level = "aggressive"
junit = "results.xml"

[command."deploy.sh"]
drop = ['^Copying\\s', '(?i)heartbeat']
keep = ['^release \\d+ is live']
wrap = true

[command.make]
wrap = false
`;

const FAILURES = [["test_tax", 3, "assert 1 == 2"], ["test_fee", 9, "assert 3 == 4"]];
const AGENTS = "--claude --codex --copilot --gemini --opencode --vscode";
const SHOP = serverCommand("stdio.ts", "legacy").join(" ");

/** A test that starts with version 0.1 on the PATH. `ok` runs a script that has to succeed, and gives its stdout. */
function upgradeTest(name, body) {
  sandboxTest(name, async (box) => {
    const installed = join(box.bin, "cartoon");
    copyFileSync(released("bin/cartoon"), installed);
    box.configure(CONFIGURATION);

    async function ok(script) {
      const { status, stdout, stderr } = await box.sh(`set -e; ${script}`);
      assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
      assert.doesNotMatch(stderr, /config\.toml|\.cartoon\.toml|unknown flag/, script);
      return stdout;
    }
    function upgrade() {
      copyFileSync(CARTOON, `${installed}.new`);
      renameSync(`${installed}.new`, installed);
    }
    try {
      await body({ box, ok, upgrade });
    } finally {
      await box.sh("cartoon mcp stop");
    }
  });
}

function installPytest(box) {
  box.write("ci.log", pytestLog(FAILURES, 200));
  box.tool("pytest", "cat ci.log; echo on stderr >&2; exit 1");
}

upgradeTest("the archive, the ledger and the configuration open whole", async ({ box, ok, upgrade }) => {
  installPytest(box);
  box.write(".cartoon.toml", "[command.sync]\ndrop = ['^sync: ']\n");
  box.write("service.log", serviceLog(3 << 20));
  box.tool("deploy.sh", "seq -f 'Copying file %g' 200; echo release 7 is live");
  box.tool("sync", "seq -f 'sync: part %g' 200; echo synced");
  await ok("cartoon --tag ci pytest || :");
  box.write("ci.log", pytestLog(FAILURES.slice(1), 201));
  await ok(
    "cartoon pytest || :; cartoon ingest ci.log; cartoon deploy.sh; cartoon sync; cartoon --raw cat service.log",
  );

  const reads = [
    "1",
    "1 --stderr",
    "2 --lines 5-9",
    "3",
    "4",
    "5",
    "6",
    "grep FAILED 1 -C 1",
    "grep -m 5 'INFO.*99' 6",
  ];
  async function look() {
    const outputs = [];
    for (const read of reads) outputs.push(await ok(`cartoon logs ${read}`));
    return { outputs, last: await ok("cartoon last"), tagged: await ok("cartoon logs --tag ci") };
  }
  async function ledger() {
    const { fold: _, ...figures } = JSON.parse(await ok("cartoon stats --format json"));
    return figures;
  }
  const [before, figures] = [await look(), await ledger()];
  assert.deepEqual([figures.runs, figures.reopened], [6, 6]);

  upgrade();
  assert.deepEqual(await ledger(), figures);
  assert.deepEqual(await look(), before);
  assert.match(await ok("cartoon last test_tax"), /test_tax[^]*assert 1 == 2/);
  assert.match(await ok("cartoon diff 1 2"), /^fixed\[1\].*\n.*test_tax/m);
  assert.match(await ok("cartoon pytest || :"), /^rerun: .*1 still failing[^]*cartoon logs 7$/m);
  assert.match(await ok("cartoon deploy.sh"), /^release 7 is live\ndropped: 200 lines/);
  assert.match(await ok("cartoon sync"), /^synced\ndropped: 200 lines/);
  assert.equal((await ledger()).runs, 9);
});

upgradeTest("MCP servers, trust, logins and handlers carry over", async ({ box, ok, upgrade }) => {
  const state = { issued: 0, refreshes: 0 };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, protectedShop(state));
  box.write(".mcptoon.json", JSON.stringify({ servers: { own: { command: SHOP.split(" ") } } }));
  box.write(join(box.home, ".config/cartoon/handlers/clock.ts"), "export default (tool: string) => `${tool} is noon`;");
  await ok(`cartoon mcp init; cartoon mcp trust; cartoon mcp add shop --env COLOUR=red --stdio ${SHOP}`);
  await ok(`cartoon mcp add hosted --http http://127.0.0.1:${server.addr.port}/mcp`);
  const login = box.start([join(box.bin, "cartoon"), "mcp", "login", "hosted"]);
  await until(() => /^http.*\n/m.test(login.stderr));
  await (await fetch(/^http.*/m.exec(login.stderr)[0])).text();
  assert.equal((await login.done).status, 0);

  const calls = ["shop variable name=COLOUR", "own echo message=hi", "hosted era", "clock now"]
    .map((call) => `cartoon mcp call ${call}`).join("; ");
  assert.equal(await ok(calls), "red\nhi\nmodern\nnow is noon\n");
  await ok("cartoon mcp call shop rows '{\"n\": 900}'");
  const look = () => ok("cartoon mcp usage --json; cartoon mcp manifest --json; cartoon logs --last");
  const before = await look();

  // The old background process and its servers are still there.
  upgrade();
  assert.equal(await look(), before);
  assert.equal(await ok(calls), "red\nhi\nmodern\nnow is noon\n");
  state.issued++;
  assert.deepEqual([await ok("cartoon mcp call hosted era"), state.refreshes], ["modern\n", 1]);
  await ok("cartoon mcp stop");
  await server.shutdown();
});

for (const setsUp of [false, true]) {
  upgradeTest(`every agent's wiring is known and comes out, ${setsUp ? "after" : "without"} a setup`, async (test) => {
    const { box, ok, upgrade } = test;
    for (const folder of [box.home, box.project]) {
      for (const agent of [".claude", ".gemini"]) box.write(join(folder, agent, "settings.json"), '{ "model": "x" }\n');
      box.write(join(folder, ".codex/config.toml"), 'model = "x" # mine\n');
    }
    box.write("AGENTS.md", "Be kind.\n");
    const files = () =>
      [box.home, box.project].flatMap((folder) =>
        readdirSync(folder, { recursive: true }).map((path) => join(folder, path))
      )
        .filter((path) => statSync(path).isFile() && !path.startsWith(box.state)).sort()
        .map((path) => [path, box.read(path)]);
    const everywhere = (verb) =>
      ok(
        `cartoon hook ${verb} ${AGENTS}; cartoon hook ${verb} ${AGENTS} --project; cartoon shim ${verb}; ` +
          `cartoon instructions ${verb}; cartoon instructions ${verb} --copilot`,
      );
    const before = files();
    await everywhere("install");

    upgrade();
    if (setsUp) await ok("cartoon setup; cartoon setup --project");
    const doctor = await ok("cartoon doctor");
    for (const agent of AGENTS.replaceAll("--", "").split(" ")) {
      for (const scope of ["user", "project"]) {
        assert.match(doctor, new RegExp(`${agent},${scope},(?:installed${setsUp ? "" : "|outdated"})`));
      }
    }
    await everywhere("uninstall");
    // Version 0.1 kept a file of shell code for each project's Codex. Nothing loads it any more, and it stays.
    const left = files();
    assert.deepEqual(left.filter(([path]) => !/codex-\w{16}\.sh$/.test(path)), before);
    assert.ok(left.length <= before.length + 1);
  });
}

for (const name of ["claude", "codex", "copilot", "gemini", "opencode"]) {
  upgradeTest(`${name} reads reports through its old wiring`, async ({ box, ok, upgrade }) => {
    prepare(box, name);
    await ok(`cartoon hook install --${name}`);
    upgrade();
    assertReport((await drive(box, name, ["pytest -v"])).seen[0], CLIENTS[name].exitLine);
  });
}

const REPORT = /2 failed, 200 passed[^]*assert 1 == 2/;

/** The commands of version 0.1's manual, with values in their placeholders, and what each has to print. */
const DOCUMENTED = [
  ["cartoon pytest || :", REPORT],
  ["cartoon --tag ci -- pytest || :", REPORT],
  ["cartoon -c 'pytest | cat' || :", REPORT],
  ["cartoon --fast --junit none.xml --format json pytest || :", /^\{"exit":1,/],
  ["cartoon --raw --compress fold seq 99", /^50$/m],
  ["cartoon --compress=aggressive --max-tokens 2500 ingest ci.log", REPORT],
  ["cat ci.log | cartoon --compress=aggressive --max-tokens 2500 ingest -", REPORT],
  ["cartoon ingest ci.log --command pytest --exit 1 || :", REPORT],
  ["cat ci.log | cartoon -", REPORT],
  ["cartoon node --test || :", /^node_test: 1 failed/],
  ["cartoon npm test || :", /^node_test: 1 failed/],
  ["cartoon logs grep 'not ok.*cent'", /not ok 1 - cents/],
  [`cartoon node -p 'JSON.stringify([{ sku: "pen", cents: 149 }, { sku: "ink", cents: 720 }], null, 2)'`, /pen,149/],
  ["cartoon logs; cartoon logs --tag ci", /pytest/],
  ["cartoon logs 1 --stdout --lines 1-98; cartoon logs --last --stderr", /test session starts/],
  ["cartoon logs grep failed 1 -C 3 -i -m 2; cartoon logs grep pen --last", /FAILED[^]*pen/],
  ["cartoon last; cartoon last test_fee", /assert 3 == 4/],
  ["cartoon pytest || :; cartoon diff; cartoon diff 1 2", /^still\[2\]/m],
  ["cartoon learn --since 7d --apply", /^# /],
  ["cartoon stats --since 24h --tag ci --format json; cartoon stats reset; cartoon stats", /"runs":1,[^]*^runs: 0/m],
  ["cartoon adapters", /pytest/],
  ["cartoon completions bash; cartoon completions zsh; cartoon completions fish", /complete -c cartoon/],
  ["cartoon hook install; cartoon setup && cartoon doctor; cartoon hook status", /claude,user,installed/],
  ["cartoon hook install --vscode --deny; cartoon hook rewrite </dev/null; cartoon hook uninstall --vscode", /VS Code/],
  ["cartoon instructions install; cartoon instructions print; cartoon instructions uninstall", /cartoon logs/],
  ["cartoon shim install; BASH_ENV=~/.config/cartoon/shims.sh bash -c 'npm test' </dev/null || :", /^node_test: /m],
  ["BASH_ENV=~/.config/cartoon/shims.sh bash -c 'cartoon shim status' </dev/null", /active: true/],
  ["cartoon shim print; cartoon shim uninstall", /^# cartoon's shell/],
  [`cartoon mcp init; cartoon mcp add shop --env A=b --stdio ${SHOP}; cartoon mcp list`, /shop/],
  ["cartoon mcp manifest; cartoon mcp manifest shop --slim; cartoon mcp manifest --full --compact", /echo\(message/],
  ["cartoon mcp search message; cartoon mcp inspect shop echo", /^shop:echo/],
  [
    `cartoon mcp call shop echo message=a --raw; echo '{"message":"b"}' | cartoon mcp call shop:echo - --json`,
    /a\s*\{"text":"b"\}/,
  ],
  [
    `cartoon mcp call shop rows '{"n":9}' --toon --head 2; cartoon mcp call shop tidy --destructive --envelope`,
    /item-1[^]*tidied/,
  ],
  ["cartoon mcp resources; cartoon mcp read shop shop://hours --max-chars 99 --timeout 30", /9 to 5/],
  ["cartoon mcp prompts shop; cartoon mcp prompt shop greet customer=Ada", /Greet Ada/],
  ["cartoon mcp usage shop; cartoon mcp stop shop; cartoon mcp remove shop", /echo/],
  ["cartoon mcp import --dry-run; cartoon mcp import servers.json --force; cartoon mcp list", /imported/],
  ["echo '{}' >.mcptoon.json; cartoon mcp trust", /\.mcptoon\.json/],
  ["cartoon mcp add api --http http://127.0.0.1:9/mcp --header 'K: V'; cartoon mcp logout api", /api/],
  ["cartoon mcp login --help", /--scope/],
  ["ln -s $(command -v cartoon) mcptoon; ./mcptoon list", /api/],
];

upgradeTest("every command of the old manual still works", async ({ box, ok, upgrade }) => {
  // Help and completions are made from one table of all commands and flags.
  const offered = async () => {
    const lines = (await ok("cartoon completions fish")).split("\n").filter((line) => line.startsWith("complete "));
    return lines.map((line) => line.split(" -d ")[0]);
  };
  const before = await offered();
  upgrade();
  const now = await offered();
  assert.ok(before.length > 100);
  assert.deepEqual(before.filter((line) => !now.includes(line)), []);

  installPytest(box);
  symlinkSync(execFileSync("sh", ["-c", "command -v node"], { encoding: "utf8" }).trim(), join(box.bin, "node"));
  box.env.NODE_OPTIONS = "--test-reporter=tap";
  box.tool("npm", "exec node --test");
  box.write("cart.test.js", 'require("node:test")("cents", () => require("node:assert").equal(1, 2));');
  box.write("servers.json", JSON.stringify({ mcpServers: { imported: { command: "true" } } }));
  for (const [script, printed] of DOCUMENTED) {
    const stdout = await ok(script);
    assert.match(stdout, printed, `${script}\n${stdout}`);
  }

  // The page on migrating shows other tools' commands too.
  const pages = readdirSync(released("source/docs")).filter((name) => /(?<!migrating)\.md$/.test(name));
  const manual = ["README.md", "skills/cartoon/SKILL.md", ...pages.map((name) => `docs/${name}`)]
    .map((path) => box.read(released(`source/${path}`))).join("\n");
  const code = [...manual.matchAll(/^```\w*\n[^]*?^```|`[^`\n]+`/gm)].join("\n").replace(/#.*/g, "");
  const shown = [...code.matchAll(/(?:^|[`$|&] ?)(cartoon(?: [a-z]+\b){1,2})/gm)].map(([, words]) => words);
  const tried = DOCUMENTED.map(([script]) => script).join("\n");
  assert.ok(shown.length > 40);
  assert.deepEqual(shown.filter((words) => !tried.includes(words)), []);
});
