import { encodeResult } from "../../mcp/results/render.ts";
import { dangerOf } from "../../mcp/tools/gate.ts";
import type { Flags } from "../parse-flags.ts";
import { splitName } from "./call-operands.ts";
import { withClient } from "./with-client.ts";

export function run(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const [server, name] = splitName(flags, (name) => client.entries.has(name));
    const tool = await client.tool(server, name);
    const danger = dangerOf(tool);
    const title = `${client.nameOf(server)}:${name}`;
    const lines = () => [
      danger ? `${title} (needs --destructive: ${danger})` : title,
      // As comments, none of its lines can pass for one of ours.
      ...tool.description ? String(tool.description).split(/\r?\n/).map((line) => `# ${line}`.trimEnd()) : [],
      ...encodeResult({
        inputSchema: { ...tool.inputSchema, $schema: undefined },
        outputSchema: flags.has("full") ? tool.outputSchema : undefined,
      }).split("\n"),
    ];
    return display.list({ lines, names: () => [title], data: () => tool });
  });
}
