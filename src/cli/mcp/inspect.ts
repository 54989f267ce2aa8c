import type { McpClient } from "../../mcp/client.ts";
import { ruleFor } from "../../mcp/config/rules.ts";
import { encodeResult } from "../../mcp/results/render.ts";
import { dangerOf } from "../../mcp/tools/gate.ts";
import { withoutUnusedDefinitions } from "../../mcp/tools/schema.ts";
import { signatureOf } from "../../mcp/tools/signature.ts";
import type { Schema, Tool } from "../../mcp/types.ts";
import type { Flags } from "../parse-flags.ts";
import { splitName } from "./call-operands.ts";
import { asComments, described } from "./catalogue.ts";
import type { Listing } from "./display.ts";
import { withClient } from "./with-client.ts";

export function run(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const isServer = (name: string) => client.entries.has(name);
    const [first, second] = flags.operands;
    if (second === undefined && (isServer(first) || !first.includes(":"))) {
      return display.list(await serverListing(client, client.nameOf(first)));
    }
    const [server, name] = splitName(flags, isServer);
    const whole = flags.has("full") || flags.has("raw");
    return display.list(toolListing(client, client.nameOf(server), await client.tool(server, name), whole));
  });
}

async function serverListing(client: McpClient, server: string): Promise<Listing> {
  const { tools, instructions } = await client.describe(server);
  const isGated = (tool: Tool) => dangerOf(tool, {}, client.rules(server)) !== undefined;
  const line = (tool: Tool) =>
    described(signatureOf(tool) + (isGated(tool) ? " [--destructive]" : ""), tool.description);
  return {
    lines: () => [`${server}:`, ...asComments(instructions), ...tools.map(line)],
    names: () => tools.map(({ name }) => `${server}:${name}`),
    data: () => ({ server, instructions, tools: tools.map(line) }),
  };
}

function toolListing(client: McpClient, server: string, listed: Tool, whole: boolean): Listing {
  const trim = (schema?: Schema) => schema && !whole ? withoutUnusedDefinitions(schema) : schema;
  const tool = { ...listed, inputSchema: trim(listed.inputSchema), outputSchema: trim(listed.outputSchema) };
  const rules = client.rules(server);
  const danger = dangerOf(tool, {}, rules);
  const gate = ruleFor(tool.name, rules)?.list === "deny" ? "cannot be called" : "needs --destructive";
  const title = `${server}:${tool.name}`;
  const lines = () => [
    danger ? `${title} (${gate}: ${danger})` : title,
    ...asComments(tool.description),
    ...encodeResult({
      inputSchema: { ...tool.inputSchema, $schema: undefined },
      outputSchema: whole ? tool.outputSchema : undefined,
    }).split("\n"),
  ];
  return { lines, names: () => [title], data: () => tool };
}
