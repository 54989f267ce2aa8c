import assert from "node:assert/strict";
import { readList } from "../../src/mcp/connection/ask.ts";
import { readMessage } from "../../src/mcp/connection/messages.ts";
import { rawText, toolParts } from "../../src/mcp/results/parts.ts";
import { promptAsTool, signatureOf } from "../../src/mcp/tools/signature.ts";
import { mcpTest } from "./mcp-test.ts";

Deno.test("a server's first line may start with a byte-order mark", () => {
  assert.deepEqual(readMessage('\ufeff{"jsonrpc":"2.0","id":1,"result":{}}\r'), { jsonrpc: "2.0", id: 1, result: {} });
});

Deno.test("content of any shape is shown", () => {
  const blocks = [null, "done", { type: "resource", resource: { text: 7 } }, { type: "resource_link", name: {} }];
  assert.equal(
    rawText(toolParts("run", { content: blocks }, "auto")),
    'null\n"done"\n{"text":7}\n{"type":"resource_link","name":{}}',
  );
  assert.equal(rawText(toolParts("run", { content: { type: "text", text: "no list" } }, "auto")), "no list");
});

Deno.test("a malformed part of a tool or prompt is left out of its signature", async () => {
  const properties = { a: { type: [{}] }, b: { type: "object", properties: "xy" } };
  const tools = [{ name: "f", description: {}, inputSchema: { properties } }];
  const { items: [tool] } = await readList("tools/list", () => Promise.resolve({ tools }));
  assert.deepEqual([signatureOf(tool), tool.description], ["f(a?:any, b?:object)", undefined]);
  assert.equal(signatureOf(promptAsTool({ name: "p", arguments: [null, {}, { name: "a" }] })), "p(a?:string)");
  assert.equal(signatureOf(promptAsTool({ name: "p", arguments: {} })), "p()");
});

mcpTest("an edit keeps a file valid, with its comments, commas and line endings", async ({ box, configFile, ok }) => {
  const file = (servers) => `{\r\n\t"mcpServers": {${servers}\r\n\t},\r\n}\r\n`;
  box.write(configFile, file('\r\n\t\t// mine\r\n\t\t"a": { "command": "x" },\r\n\t\t"a": { "command": "y" },'));
  await ok("remove a");
  assert.equal(box.read(configFile), file("\r\n\t\t// mine"));
  await ok('add b"c --stdio z');
  assert.doesNotMatch(box.read(configFile), /[^\r]\n| {2}/);
  assert.equal(await ok("list"), 'b"c: stdio z\n');
});

mcpTest("a variable or a timeout that is none is refused with its server", async ({ box, configure, ok, fails }) => {
  box.write("codex.toml", '[mcp_servers.a]\nurl = "http://127.0.0.1"\nbearer_token_env_var = {}\n');
  assert.match(await ok("import codex.toml"), /^skipped a .*"headers" may hold only text/);
  configure({ b: { command: "${constructor}" }, c: { command: "x", timeout: { toString: 1 } } });
  assert.match(await fails("BAD_CONFIG", "call c t"), /"timeout"/);
  assert.match(await fails("BAD_CONFIG", "call b t"), /constructor is not set/);
});

mcpTest("arguments in Latin-1 are not sent", async ({ configure, shop, fails }) => {
  configure({ shop: shop() });
  const input = Buffer.from('{"text":"café"}', "latin1");
  assert.match(await fails("INVALID_ARGUMENTS", "call shop echo -", { input }), /not UTF-8/);
});
