import assert from "node:assert/strict";
import { harnessExample } from "../../helpers/doc-example.ts";
import { ROOT, sandboxTest } from "../../helpers/sandbox.ts";
import { serverCommand } from "../../mcp/mcp-test.ts";
import { asNewMachine, assertShopReport, succeed } from "./built.ts";
import { installFromRegistry } from "./registry.ts";

const HARNESS = `
import { spawnSync } from "node:child_process";
import { McpClient, reduce } from "cartoon-wrap";

const run = spawnSync("npm", ["test"], { encoding: "utf8" });
const result = await reduce({ text: run.stdout, command: "npm test", exitCode: run.status, root: process.cwd() });
const client = await McpClient.open({ servers: { shop: { command: ${
  JSON.stringify(serverCommand("stdio.ts", "legacy"))
} } } });
const answer = await client.call("shop", "echo", { message: "hello" });
await client.close();
console.log(JSON.stringify({ ...result, answer }));`;

const MODEL = `
import { readLog, runCommand } from "./shell-tool.mjs";

console.log(JSON.stringify([await runCommand("npm test"), readLog(1)]));`;

const TYPED = `
import { McpClient, reduce, type Report } from "cartoon-wrap";

export const reports: Report[] = (await reduce({ text: "", level: "fold" })).reports;
// @ts-expect-error: no such level
await reduce({ text: "", level: "tiny" });
// @ts-expect-error: a tool must be named
await (await McpClient.open()).call("shop");`;

sandboxTest("the library reduces a test run and calls an MCP tool from Node, Bun and Deno", async (box) => {
  asNewMachine(box);
  await installFromRegistry(box, "--omit=optional");
  box.write("harness.js", HARNESS);
  const tools = `${ROOT}/node_modules/.bin`;
  for (const runtime of ["node", `${tools}/bun`, `${tools}/deno run -A`]) {
    const { text, reports, answer } = JSON.parse(await succeed(box, `${runtime} harness.js`));
    assertShopReport(text);
    assert.equal(reports[0].failures.length, reports[0].counts.failed);
    assert.match(answer.content[0].text, /hello/);
  }
  box.write("shell-tool.mjs", harnessExample("shell-tool.mjs"));
  box.write("model.mjs", MODEL);
  const [{ status, text }, log] = JSON.parse(await succeed(box, "node model.mjs"));
  assertShopReport(text);
  assert.deepEqual([status, text.endsWith("raw_log: read_log 1\n"), log.length > text.length], [1, true, true]);

  box.write("typed.ts", TYPED);
  await succeed(box, `${tools}/deno check typed.ts && ${tools}/bun check typed.ts`);
});
