import { signatureOf } from "../../mcp/tools/signature.ts";
import type { Flags } from "../parse-flags.ts";
import { showCatalogue } from "./catalogue.ts";

export function run(flags: Flags): Promise<number> {
  const slim = flags.has("slim");
  const full = flags.has("full");
  return showCatalogue(flags, {
    noun: "tool",
    ask: (client, server) => client.tools(server),
    name: (tool) => tool.name,
    line: slim ? signatureOf : full ? (tool) => JSON.stringify(tool) : undefined,
    data: (tool, { format }) => slim ? signatureOf(tool) : format === "toon" && !full ? tool.name : tool,
  });
}
