// A server for the agents' own clients: rows as indented JSON, and a tool that their rules deny.
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const rows = Array.from(
  { length: 30 },
  (_, id) => ({ id, customer: `customer-${id}`, card: `4242-${id}`, total: id * 3 }),
);
const text = (text) => ({ type: "text", text });
const RESULTS = {
  list: { content: [text(JSON.stringify(rows, null, 2))] },
  structured: { content: [text(JSON.stringify({ rows }))], structuredContent: { rows } },
  read_file: { content: [text(JSON.stringify(rows, null, 2))] },
  wipe: { content: [text("wiped")] },
};
const server = new Server({ name: "orders", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler("tools/list", () => ({
  tools: Object.keys(RESULTS).map((name) => ({
    name,
    description: name,
    inputSchema: { type: "object", properties: {} },
  })),
}));
server.setRequestHandler("tools/call", ({ params }) => RESULTS[params.name]);
await server.connect(new StdioServerTransport());
