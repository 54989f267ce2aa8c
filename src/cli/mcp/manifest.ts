import { signatureOf } from "../../mcp/tools/signature.ts";
import type { Flags } from "../parse-flags.ts";
import { asComments, showCatalogue } from "./catalogue.ts";

export function run(flags: Flags): Promise<number> {
  const slim = flags.has("slim");
  const full = flags.has("full");
  let instructions: string | undefined;
  return showCatalogue(flags, {
    noun: "tool",
    async ask(client, server) {
      const described = await client.describe(server);
      instructions = described.instructions;
      return described.tools;
    },
    remarks: () => asComments(instructions),
    name: (tool) => tool.name,
    line: slim ? signatureOf : full ? (tool) => JSON.stringify(tool) : undefined,
    data: (tool, { format }) => slim ? signatureOf(tool) : format === "toon" && !full ? tool.name : tool,
  });
}
