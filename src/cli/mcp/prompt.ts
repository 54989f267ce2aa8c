import { blockPart } from "../../mcp/results/parts.ts";
import type { Flags } from "../parse-flags.ts";
import { readArguments, splitName } from "./call-operands.ts";
import { showResult } from "./show-result.ts";
import { withClient } from "./with-client.ts";

export function run(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const [given, name, ...words] = splitName(flags, (name) => client.entries.has(name));
    const server = client.nameOf(given);
    const { args, pairs } = await readArguments(words, flags);
    const all = { ...args, ...Object.fromEntries(pairs) };
    return showResult(display, `${server}:prompts/get`, all, async () => {
      const { messages } = await client.prompt(server, name, all);
      return [messages ?? []].flat().flatMap((message) =>
        [message?.content ?? message].flat().map(blockPart).map((part) => ({
          ...part,
          label: { ...typeof message?.role === "string" && { role: message.role }, ...part.label },
        }))
      );
    });
  });
}
