import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { until } from "../helpers/sandbox.ts";
import { mcpTest } from "../mcp/mcp-test.ts";
import { bridge } from "../mcp/servers/bridge.ts";

const server = (name) => join(installToolchain("mcp").folder, "bin", `mcp-server-${name}`);
/** The servers start through `env node`. */
const env = { PATH: process.env.PATH };

function freePort() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  return listener.addr.port;
}

for (const [transport, path] of [["stdio"], ["streamableHttp", "mcp"], ["sse", "sse"]]) {
  mcpTest(`server-everything over ${transport}`, async ({ box, configure, ok, fails }) => {
    const port = freePort();
    const hosted = path && box.start([server("everything"), transport], { env: { ...env, PORT: String(port) } });
    try {
      if (hosted) await until(() => hosted.stderr.includes(String(port)));
      configure({ ev: hosted ? { url: `http://127.0.0.1:${port}/${path}` } : { command: server("everything"), env } });
      assert.match(await ok("manifest ev"), /^ev: echo .*get-sum/);
      assert.equal(await ok("call ev echo message=007.10"), "Echo: 007.10\n");
      assert.match(await ok("call ev get-sum a=2 b=3"), /is 5/);
      assert.equal((await ok("call ev get-structured-content location=Chicago")).match(/humidity/g).length, 1);
      assert.match(box.read(/^image: (.*)/m.exec(await ok("call ev get-tiny-image"))[1]), /^.PNG/);
      assert.match(await ok("call ev toggle-simulated-logging"), /^Started/);
      assert.match(await ok("call ev toggle-simulated-logging"), /^Stopped/);
      assert.match(await ok("call ev simulate-research-query topic=otters"), /Research Report: otters/);
      assert.match(await ok("resources ev"), /dynamic\/text\/\{resourceId\}/);
      assert.match(await ok("read ev demo://resource/dynamic/text/1"), /^Resource 1/);
      assert.match(await ok("prompt ev args-prompt city=Oslo"), /weather in Oslo/);
      await fails("TIMEOUT", "call ev trigger-long-running-operation duration=5 --timeout 0.3");
    } finally {
      hosted?.child.kill();
      await hosted?.done;
    }
  });
}

/** Runs a test with a server that speaks only stdio: directly, and behind a bridge to HTTP. */
function overBoth(title, name, define, body) {
  for (const transport of ["stdio", "HTTP"]) {
    mcpTest(`${title}, over ${transport}`, async (helpers) => {
      const { box, configure, listen } = helpers;
      const hosted = transport === "HTTP" && bridge(define(box), box.project);
      try {
        configure({ [name]: hosted ? { url: listen(hosted.handler) } : define(box) });
        await body(helpers);
      } finally {
        if (hosted) await hosted.stop();
      }
    });
  }
}

const filesystem = () => ({ command: server("filesystem"), args: ["."], env });
const memory = ({ folder }) => ({
  command: server("memory"),
  env: { ...env, MEMORY_FILE_PATH: join(folder, "graph.jsonl") },
});

overBoth("server-filesystem gives files as they are", "fs", filesystem, async ({ box, ok, fails }) => {
  const text = '{\n\t"name": "caf\u00e9",\r\n\n\n  "size": 1.10\n}\n';
  const write = ["call", "fs", "write_file", "path=a.json", `content=${text}`];
  await fails("CONFIRMATION_REQUIRED", write);
  await ok([...write, "--destructive"]);
  assert.equal(await ok("call fs read_text_file path=a.json"), text);
  assert.equal(await ok("call fs read_text_file path=a.json", { env: { MCPTOON_AGENT_TYPE: "claude" } }), text);
  assert.equal(await ok("call fs directory_tree path=. --compact"), "a.json\n");
  box.write("a.png", "pixels");
  assert.equal(box.read(/^image: (.*)\n$/.exec(await ok("call fs read_media_file path=a.png"))[1]), "pixels");
  assert.match(await fails("TOOL_ERROR", "call fs read_text_file path=missing"), /ENOENT/);
});

overBoth("server-memory keeps a graph", "memory", memory, async ({ ok, fails }) => {
  const entities = ["Ada", "Bo"].map((name) => ({
    name,
    entityType: "person",
    observations: [`${name} writes tests`],
  }));
  const created = await ok("call memory create_entities -", { input: JSON.stringify({ entities }) });
  assert.equal(created.match(/Ada writes/g).length, 1);
  assert.deepEqual(JSON.parse(await ok("call memory read_graph --json")), { entities, relations: [] });
  await fails("CONFIRMATION_REQUIRED", "call memory delete_entities entityNames=Ada");
  await ok("call memory delete_entities entityNames=Ada --destructive");
  assert.equal(await ok("call memory read_graph --compact"), "Bo\n");
});

mcpTest(
  "server-filesystem gets the folder as its root, unless it was confined",
  async ({ box, configure, ok, fails }) => {
    const data = join(box.folder, "data");
    mkdirSync(data);
    configure({
      open: { command: server("filesystem"), env },
      confined: { command: server("filesystem"), args: [data], env },
    });
    const text = Array.from({ length: 196 }, (_, n) => `export const value${n} = "a line of ordinary length";`).join(
      "\n",
    );
    box.write("a.ts", text);
    assert.equal(await ok(`call open read_text_file path=${box.project}/a.ts --toon`), text);
    assert.match(await fails("TOOL_ERROR", `call confined read_text_file path=${box.project}/a.ts`), /denied/);
    assert.match(await ok("call confined list_allowed_directories"), /\/data\n$/);
  },
);

const workday = (name) => join(installToolchain("mcp-workday").folder, "bin", name);

mcpTest("mcp-server-sqlite: rows are data, and DROP is gated", async ({ configure, ok, fails }) => {
  configure({ db: { command: workday("mcp-server-sqlite"), args: ["--db-path", "shop.db"] } });
  const call = (tool, query, ...flags) => ["call", "db", tool, `query=${query}`, ...flags];
  await ok(call("create_table", "CREATE TABLE orders (id INTEGER, note TEXT)"));
  await ok(call("write_query", "INSERT INTO orders VALUES (1, 'x; DROP TABLE orders'), (2, NULL), (3, 'it''s')"));
  assert.match(
    await ok(call("read_query", "SELECT * FROM orders", "--head", "2")),
    /^\[2\]\{id,note\}:\n {2}1,x; DROP TABLE orders\n {2}2,null\nomitted: 1 item\n/,
  );
  await fails("CONFIRMATION_REQUIRED", call("write_query", "DROP TABLE orders"));
  assert.equal(await ok("call db list_tables --compact"), "orders\n");
  await ok(call("write_query", "DROP TABLE orders", "--destructive"));
  assert.equal(await ok("call db list_tables --json"), "[]\n");
});

mcpTest("mcp-server-git: a diff stays a diff, and a message is no SQL", async ({ box, configure, ok, fails }) => {
  configure({ git: { command: workday("mcp-server-git") } });
  await box.sh("git init -q . && git config user.name test && git config user.email test@example.com && echo a >a.txt");
  await ok("call git git_add repo_path=. files=a.txt");
  await ok(["call", "git", "git_commit", "repo_path=.", "message=Drop table support from the parser"]);
  box.write("a.txt", '\t"b"\n');
  assert.match(await ok("call git git_diff_unstaged repo_path=. --toon"), /^@@ -1 \+1 @@\n-a\n\+\t"b"$/m);
  await fails("CONFIRMATION_REQUIRED", "call git git_reset repo_path=.");
});

mcpTest(
  "Playwright: a page arrives whole, and a new browser is announced",
  async ({ box, configure, listen, ok, mcp, fails }) => {
    const items = Array.from({ length: 150 }, (_, n) => `<li><a href="/item/${n}">Product ${n}</a></li>`).join("");
    const html = `<title>Shop</title><ul>${items}</ul><button>Check out</button>`;
    const url = listen(() => new Response(html, { headers: { "content-type": "text/html" } }));
    const args = ["--headless", "--isolated", "--no-sandbox", "--executable-path", "/usr/bin/chromium"];
    configure({ web: { command: workday("playwright-mcp"), args, env, allow: ["browser_*", "!browser_run_code*"] } });
    await ok(`call web browser_navigate url=${url}`);
    const page = await ok("call web browser_snapshot");
    assert.ok(page.length > 4000);
    assert.match(page, /Product 75[^]*button "Check out"/);
    const [unsafe] = /browser_run_code\w*/.exec(await ok("manifest web"));
    await fails("CONFIRMATION_REQUIRED", `call web ${unsafe} code=1`);
    const elsewhere = await mcp("call web browser_snapshot", { cwd: box.home });
    assert.match(elsewhere.stdout, /about:blank/);
    assert.match(elsewhere.stderr, /web started afresh: the folder changed/);
  },
);
