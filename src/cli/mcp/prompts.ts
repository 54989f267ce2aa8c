import { promptAsTool, signatureOf } from "../../mcp/tools/signature.ts";
import type { Flags } from "../parse-flags.ts";
import { described, showCatalogue } from "./catalogue.ts";

export function run(flags: Flags): Promise<number> {
  return showCatalogue(flags, {
    noun: "prompt",
    capped: true,
    ask: (client, server) => client.prompts(server),
    name: (prompt) => prompt.name,
    line: (prompt) => described(signatureOf(promptAsTool(prompt)), prompt.description),
  });
}
