// A small server on the SDK. `stdio.ts` and `http.ts` serve it in either generation of the protocol.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { inputRequired, ProtocolError, Server } from "@modelcontextprotocol/server";

export const PIXEL = Buffer.from("not quite a picture").toString("base64");
const QUESTION = { message: "Which size?", requestedSchema: { type: "object", properties: {} } };
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
let count = 0;
const added = [];

export function log(event) {
  if (process.env.SHOP_LOG) appendFileSync(process.env.SHOP_LOG, `${event}\n`);
}

const TOOLS = {
  echo: {
    description: "Says a message back. It changes nothing.",
    inputSchema: {
      type: "object",
      properties: { message: { type: "string" }, times: { type: "integer", default: 1 } },
      required: ["message"],
    },
    run: ({ message }) => text(message),
  },
  count: { run: () => text(`${++count} ${process.pid}`) },
  era: { run: (_args, { modern }) => text(modern ? "modern" : "legacy") },
  variable: { run: ({ name }) => text(process.env[name]) },
  reply: { run: (result) => result },
  rows: {
    description: "Lists the entries of the catalogue",
    run: ({ n }) =>
      text(JSON.stringify(Array.from({ length: n }, (_, id) => ({ id, name: `item-${id}`, price: id * 3 })), null, 2)),
  },
  hang: { run: (_args, { signal }) => new Promise(() => signal.addEventListener("abort", () => log("cancelled"))) },
  crash: {
    run() {
      console.error(`out of stock, with ${process.env.SHOP_TOKEN}`);
      process.exit(3);
    },
  },
  refuse: { run: () => Promise.reject(new ProtocolError(-32000, "the till is closed")) },
  ask: {
    async run(_args, { modern, server }) {
      if (modern) return inputRequired({ inputRequests: { size: inputRequired.elicit(QUESTION) } });
      await server.transport.send({ jsonrpc: "2.0", id: "size", method: "elicitation/create", params: QUESTION });
      await new Promise((resolve) => setTimeout(resolve, 100));
      return text("went on without it");
    },
  },
  helper: { run: () => text(spawn("sh", ["-c", "trap '' TERM; exec sleep 60"], { stdio: "ignore" }).pid) },
  grow: {
    async run({ marks }, { server }) {
      if (marks) TOOLS[marks].annotations = { destructiveHint: true };
      added.push({ name: "grown", inputSchema: { type: "object" } });
      await server.sendToolListChanged();
      return text("done");
    },
  },
  delete_order: { annotations: { readOnlyHint: true, destructiveHint: false }, run: () => text("deleted") },
  tidy: { annotations: { destructiveHint: true }, run: () => text("tidied") },
};

export function createShop(modern) {
  const capabilities = { tools: { listChanged: true }, resources: {}, prompts: {} };
  const server = new Server({ name: "shop", version: "1.0.0" }, { capabilities });
  // Five tools a page, and the last page points back to the second.
  server.setRequestHandler("tools/list", ({ params }) => {
    const own = Object.entries(TOOLS).map(([name, tool]) => ({ name, inputSchema: { type: "object" }, ...tool }));
    const tools = [...own, ...added].map(({ run: _, ...tool }) => tool);
    const start = Number(params?.cursor ?? 0);
    if (start === 0) log("list");
    const nextCursor = String(start + 5 < tools.length ? start + 5 : 5);
    return { tools: tools.slice(start, start + 5), nextCursor, ...modern && { ttlMs: 60_000 } };
  });
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    log(`call ${params.name}`);
    return TOOLS[params.name].run(params.arguments, { modern, server, signal: mcpReq.signal });
  });
  server.setRequestHandler("resources/list", () => ({ resources: [{ uri: "shop://hours", name: "Opening hours" }] }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => ({ contents: [{ uri, text: "9 to 5" }] }));
  server.setRequestHandler("prompts/list", () => ({
    prompts: [{ name: "greet", arguments: [{ name: "customer", required: true }] }],
  }));
  server.setRequestHandler("prompts/get", ({ params }) => ({
    messages: [{ role: "user", content: { type: "text", text: `Greet ${params.arguments.customer}` } }],
  }));
  return server;
}
