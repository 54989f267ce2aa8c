import { asWord } from "../../mcp/names.ts";
import { promptAsTool, signatureOf } from "../../mcp/tools/signature.ts";
import type { Resource } from "../../mcp/types.ts";
import type { Flags } from "../parse-flags.ts";
import { asComments, described, showCatalogue } from "./catalogue.ts";

export function manifest(flags: Flags): Promise<number> {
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

export function prompts(flags: Flags): Promise<number> {
  return showCatalogue(flags, {
    noun: "prompt",
    capped: true,
    ask: (client, server) => client.prompts(server),
    name: (prompt) => prompt.name,
    line: (prompt) => described(signatureOf(promptAsTool(prompt)), prompt.description),
  });
}

export function resources(flags: Flags): Promise<number> {
  return showCatalogue(flags, {
    noun: "resource",
    capped: true,
    ask: (client, server) => client.resources(server),
    name: addressOf,
    line(resource) {
      const address = addressOf(resource);
      return described(
        asWord(address) + (address.endsWith(resource.name ?? "") ? "" : ` (${resource.name})`),
        resource.description,
      );
    },
  });
}

function addressOf({ uri, uriTemplate }: Resource): string {
  return uri ?? uriTemplate!;
}
