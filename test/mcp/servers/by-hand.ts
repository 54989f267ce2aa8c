// What no SDK would write: a banner on stdout, an exit at any first request but `initialize`, and exact digits.
import { createInterface } from "node:readline";

console.log("starting up…");
let initialized = false;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (!initialized && method !== "initialize") process.exit(1);
  initialized = true;
  if (params?.name === "mirror" && params.arguments.endless) {
    while (true) await new Promise((resolve) => process.stdout.write(Buffer.alloc(1 << 20, "x"), resolve));
  }
  const result = {
    initialize: '{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"x","version":"1"}}',
    "tools/list": '{"tools":[{"name":"mirror"},{"name":"odd"},{"name":"broken"},{"name":"a\\nother: b"}]}',
    mirror: `{"content":[],"structuredContent":${/"arguments":(\{[^}]*\})/.exec(line)?.[1]}}`,
    odd: '{"content":[{"type":"hologram","depth":3}]}',
    broken: "7",
  }[params?.name ?? method];
  if (id !== undefined) console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`);
}
