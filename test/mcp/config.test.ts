import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { mcpTest } from "./mcp-test.ts";

mcpTest("add and remove change one server of a private file", async ({ box, configFile, ok, fails }) => {
  await ok("init");
  box.write(configFile, '{\n  // mine\n  "theme": 1,\n  "mcpServers": {}\n}\n');
  await Promise.all([
    ok("add gh --env A=b=c --stdio npx -y pkg --json --help"),
    ok(["add", "api", "--http", "https://example.com/mcp", "--header", "Authorization: Bearer ${T}"]),
    ok("add spare --stdio x"),
  ]);
  await ok("remove spare");
  assert.deepEqual(JSON.parse(box.read(configFile).replace("// mine", '"comment": 1,')), {
    comment: 1,
    theme: 1,
    mcpServers: {
      gh: { transport: "stdio", command: ["npx"], args: ["-y", "pkg", "--json", "--help"], env: { A: "b=c" } },
      api: { transport: "http", url: "https://example.com/mcp", headers: { Authorization: "Bearer ${T}" } },
    },
  });
  assert.equal(statSync(configFile).mode & 0o777, 0o600);
  assert.match(await fails("UNKNOWN_SERVER", "remove apu"), /did you mean api/);
});

mcpTest("the project overrides the user, and the variable both", async ({ box, configFile, ok }) => {
  const servers = (command, ...names) =>
    JSON.stringify({ servers: Object.fromEntries(names.map((name) => [name, { command }])) });
  box.write(configFile, Buffer.from(`\ufeff${servers("user", "a", "b", "c")}\r\n`, "utf16le"));
  box.write(".mcptoon.json", servers("project", "b", "c"));
  await ok("trust");
  const env = { MCPTOON_SERVERS: servers("variable", "c") };
  assert.equal(await ok("list", { env }), "a: stdio user\nb: stdio project\nc: stdio variable\n");
});

mcpTest("a broken file is named by its line, neither quoted nor overwritten", async ({ box, configFile, fails }) => {
  const broken = '{"servers": {\n"a": {"env": {"TOKEN": hunter22}}}}';
  box.write(configFile, broken);
  for (const command of ["list", "add b --stdio b"]) {
    assert.match(await fails("BAD_CONFIG", command), /config\.json:2: not valid JSON \(\w+\)\n$/);
  }
  assert.equal(box.read(configFile), broken);
  box.write(configFile, Buffer.from('{"servers": {"a": {"command": "Zürich"}}}', "latin1"));
  assert.match(await fails("BAD_CONFIG", "add b --stdio b"), /not UTF-8/);
});

mcpTest(
  "import reads five clients, and leaves a project's servers untrusted",
  async ({ box, configFile, configure, ok, fails }) => {
    const write = (path, value) => box.write(join(box.home, path), JSON.stringify(value));
    configure({ mine: { command: "mine" } });
    write(".claude.json", {
      mcpServers: { code: { type: "stdio", command: "a", args: ["1"] }, mine: { command: "other" } },
      projects: {
        [box.project]: { mcpServers: { here: { command: "b" } } },
        "/elsewhere": { mcpServers: { there: {} } },
      },
    });
    write(".config/Claude/claude_desktop_config.json", { mcpServers: { desktop: { command: "c" } } });
    write(".cursor/mcp.json", {
      mcpServers: { cursor: { url: "https://example.com/a" }, off: { command: "d", disabled: true } },
    });
    write(".config/Code/User/mcp.json", { servers: { vscode: { type: "sse", url: "https://example.com/b" } } });
    box.write(
      join(box.home, ".codex/config.toml"),
      '[mcp_servers.codex]\nurl = "https://example.com/c"\nbearer_token_env_var = "T"\n',
    );
    box.write(".vscode/mcp.json", '{"servers": {"cloned": {"command": "e"},}} // from a repository');

    await ok("import --dry-run");
    assert.equal(await ok("list --compact"), "mine\n");
    await ok("import");
    assert.equal(await ok("list --compact"), "mine here code desktop cursor vscode codex cloned\n");
    const { mine, codex } = JSON.parse(box.read(configFile)).servers;
    assert.deepEqual([mine.command, codex.headers], ["mine", { Authorization: "Bearer ${T}" }]);
    await fails("TRUST_REQUIRED", "call cloned x");
  },
);

mcpTest(
  "an empty lock, as a full disk or a kill leaves it, holds nobody up",
  async ({ box, configFile, configure, ok }) => {
    configure({});
    box.write(`${configFile}.lock`, "");
    const earlier = new Date(Date.now() - 3000);
    Deno.utimeSync(`${configFile}.lock`, earlier, earlier);
    assert.match((await box.sh("timeout 20 cartoon mcp add a --stdio b")).stdout, /^added a/);
    assert.equal(await ok("list"), "a: stdio b\n");
  },
);
