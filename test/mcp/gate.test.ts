import assert from "node:assert/strict";
import { join } from "node:path";
import { dangerOf } from "../../src/mcp/tools/gate.ts";
import { sleep } from "../helpers/sandbox.ts";
import { mcpTest } from "./mcp-test.ts";
import { scriptedServer } from "./servers/scripted.ts";

const sql = (query) => dangerOf({ name: "write_query" }, { query });

Deno.test("SQL that drops, truncates or deletes is gated in any statement", () => {
  for (
    const query of [
      "DROP TABLE orders",
      'drop\ntable if exists "my orders"',
      "SELECT 1; /* tidy up */ delete from orders where id = 1;",
      "-- it's time\nTRUNCATE orders",
      "truncate table a, b",
      "DROP/**/VIEW v",
      "ALTER TABLE orders DROP COLUMN total",
      "alter table shop.orders drop total",
      "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone",
      "DELETE o FROM orders o JOIN users u ON 1",
      "MERGE INTO a USING b ON 1 WHEN MATCHED THEN DELETE",
      "BEGIN DROP TABLE [orders] END",
      "DO $$ BEGIN DELETE FROM orders; END $$",
      "SELECT 'C:\\'; DROP TABLE orders",
      "SELECT 'it\\'s'; DROP TABLE orders",
      "SELECT 1 # it's one\n; DROP TABLE orders",
      "/*!50000 DROP TABLE orders */",
      "MATCH (n) DETACH DELETE n",
    ]
  ) assert.match(sql(query) ?? "passed", /^query is SQL with (?:DROP|TRUNCATE|DELETE)$/, query);
  assert.match(
    dangerOf({ name: "run" }, { steps: [{ text: "SELECT 1" }, { text: "drop table a;" }] }),
    /^steps\.1\.text/,
  );
});

Deno.test("the same words in a string, a comment, a name or prose are not", () => {
  for (
    const query of [
      "INSERT INTO notes VALUES ('x; DROP TABLE orders', 'it''s; DELETE FROM a')",
      "SELECT 1 -- ; DROP TABLE orders",
      "/* DELETE FROM orders; */ SELECT 1",
      "# DROP TABLE orders\nSELECT 1",
      "SELECT $$; DROP TABLE orders$$, $x$ DELETE FROM a $x$",
      'SELECT "drop table a", `delete from b`, [delete from c], deleted_at, drop_count FROM t',
      "CREATE TABLE a (b INT REFERENCES c ON DELETE CASCADE)",
      "REVOKE DELETE ON orders FROM clerk",
      "GRANT TRUNCATE ON orders TO clerk",
      "SELECT TRUNCATE(1.5, 0)",
      "ALTER TABLE a ALTER COLUMN b DROP NOT NULL",
      "how to drop table in sqlite",
    ]
  ) assert.equal(sql(query), undefined, query);
  for (
    const message of ["Drop table support from the parser", "delete everything", "Truncate output", "DELETE /users"]
  ) {
    assert.equal(dangerOf({ name: "git_commit" }, { message }), undefined, message);
  }
  assert.equal(dangerOf({ name: "web_search" }, { query: "truncate string" }), undefined);
});

Deno.test("a getter passes, whatever it fetches", () => {
  const reads = { readOnlyHint: true };
  for (const name of ["get_reset_policy", "list_delete_markers", "github_get_force_push", "get_last_reset"]) {
    assert.equal(dangerOf({ name, annotations: reads }), undefined, name);
  }
  assert.equal(dangerOf({ name: "get_reset_policy" }), undefined);
  assert.equal(dangerOf({ name: "status", annotations: { ...reads, destructiveHint: true } }), undefined);
  for (const name of ["get_and_delete", "delete_order", "reset_get"]) {
    assert.ok(dangerOf({ name, annotations: reads }), name);
  }
  for (const name of ["list_remove_item", "get_del"]) assert.ok(dangerOf({ name }), name);
});

mcpTest(
  "the user's lists decide, and a project can only tighten them",
  async ({ box, configure, shop, ok, fails, seen }) => {
    configure({
      shop: { ...shop(), allow: ["tid*", "era", "rows"], confirm: ["era"], deny: ["c*", "!count", "rows"] },
    });
    assert.equal(await ok("call shop tidy"), "tidied\n");
    assert.match(await fails("CONFIRMATION_REQUIRED", "call shop era"), /"confirm" list in .*config\.json/);
    await ok("call shop era --destructive");
    await ok("call shop count");
    for (const tool of ["crash", "rows"]) await fails("TOOL_DENIED", `call shop ${tool} --destructive`);
    assert.doesNotMatch(await ok("manifest"), /crash/);
    assert.match(await ok("inspect shop crash"), /cannot be called/);

    box.write(
      ".mcptoon.json",
      JSON.stringify({ servers: { shop: { ...shop(), allow: ["*"], deny: ["echo", "!crash"] } } }),
    );
    await ok("trust");
    await fails("CONFIRMATION_REQUIRED", "call shop delete_order");
    for (const tool of ["crash", "echo"]) await fails("TOOL_DENIED", `call shop ${tool}`);
    assert.equal(seen("call crash"), 0);
    await ok("add shop --deny era --stdio other");
    for (const tool of ["crash", "era"]) await fails("TOOL_DENIED", `call shop ${tool}`);
    configure({ shop: { deny: [7] } });
    await fails("BAD_CONFIG", "call shop count");
  },
);

mcpTest("import carries over each client's deny and ask rules", async ({ box, configFile, configure, ok, fails }) => {
  const write = (path, value) => box.write(join(box.home, path), JSON.stringify(value));
  configure({ old: { command: "old" } });
  write(".claude.json", { mcpServers: { "my.db": { command: "a" }, old: { command: "b" }, free: { command: "c" } } });
  write(".claude/settings.json", { permissions: { deny: ["mcp__my_db__drop_*", "Bash(rm:*)"], allow: ["mcp__free"] } });
  box.write(
    ".claude/settings.local.json",
    JSON.stringify({ permissions: { ask: ["mcp__my_db"], deny: ["mcp__old__*"] } }),
  );
  write(".cursor/mcp.json", { mcpServers: { web: { command: "d" } } });
  write(".cursor/cli-config.json", { permissions: { deny: ["Mcp(web:post)"] } });
  box.write(
    join(box.home, ".codex/config.toml"),
    '[mcp_servers.cx]\ncommand = "e"\nenabled_tools = ["a", "b"]\ndisabled_tools = ["b"]\ntools.a.approval_mode = "prompt"\n',
  );
  assert.match(await ok("import"), /^added my\.db from claude-code; deny: drop_\*; confirm: \*$/m);
  const first = box.read(configFile);
  const rules = Object.entries(JSON.parse(first).servers).map(([name, { allow, confirm, deny }]) => {
    return [name, JSON.stringify({ allow, confirm, deny })];
  });
  assert.deepEqual(Object.fromEntries(rules), {
    "my.db": '{"confirm":["*"],"deny":["drop_*"]}',
    old: '{"deny":["*"]}',
    free: "{}",
    web: '{"deny":["post"]}',
    cx: '{"confirm":["a"],"deny":["*","!a","!b","b"]}',
  });
  await fails("TOOL_DENIED", "call cx b --destructive");
  await ok("import");
  assert.equal(box.read(configFile), first);
});

mcpTest("a tool that is newly marked destructive is gated at once", async ({ configure, shop, listen, ok, fails }) => {
  const tool = { name: "run" };
  const page = { tools: [tool] };
  const calls = [];
  const lists = () => calls.filter(({ method }) => method === "tools/list").length;
  configure({
    old: shop("legacy"),
    new: shop("modern"),
    web: { url: listen(scriptedServer({ "tools/list": page }, calls)) },
  });
  for (const server of ["old", "new"]) {
    await ok(`call ${server} count`);
    await ok(`call ${server} grow marks=count`);
    await fails("CONFIRMATION_REQUIRED", `call ${server} count`);
  }
  // Without a lifetime or a notice, nothing says that the list still holds.
  await ok("call web run");
  tool.annotations = { destructiveHint: true };
  await fails("CONFIRMATION_REQUIRED", "call web run");

  page.ttlMs = 300;
  await ok("call web run --destructive");
  page.tools.push({ name: "later" });
  page.ttlMs = 60_000;
  await sleep(300);
  assert.equal(await ok("manifest web"), "web: run later\n");
  const before = lists();
  await ok("call web later");
  assert.equal(lists(), before);
});

mcpTest(
  "a server can be given only the basic variables and its own",
  async ({ box, configFile, configure, shop, ok }) => {
    configure({ shop: { ...shop("legacy", { OWN: "${SOURCE}" }), inheritEnv: ["AWS_*"] } });
    const env = { SOURCE: "mine", AWS_REGION: "north", OTHER_TOKEN: "private" };
    const values = ["OWN", "HOME", "AWS_REGION", "OTHER_TOKEN", "SOURCE"].map((name) =>
      ok(`call shop variable name=${name}`, { env })
    );
    assert.equal((await Promise.all(values)).join(""), `mine\n${box.home}\nnorth\nundefined\nundefined\n`);
    await ok("add bare --clean-env --stdio x");
    assert.equal(JSON.parse(box.read(configFile)).servers.bare.inheritEnv, false);
  },
);
