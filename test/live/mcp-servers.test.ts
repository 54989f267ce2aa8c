import assert from "node:assert/strict";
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
