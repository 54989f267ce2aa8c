import { searchTools } from "../../mcp/tools/search.ts";
import { signatureOf } from "../../mcp/tools/signature.ts";
import type { Flags } from "../parse-flags.ts";
import { described, flatten, summaryOf, survey, SURVEY_SECONDS } from "./catalogue.ts";
import { withClient } from "./with-client.ts";

export function run(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const found = await survey(client, undefined, (server) => client.tools(server));
    const { shown, omitted } = display.first(searchTools(flatten(found), flags.operands.join(" ")), "tool");
    const lines = shown.map(({ server, item }) =>
      described(`${server}:${signatureOf(item)}`, flags.has("slim") ? undefined : item.description)
    );
    return display.list({
      lines: () => lines.length > 0 ? lines : ["no tool matches"],
      names: () => shown.map(({ server, item }) => `${server}:${item.name}`),
      data: () =>
        shown.map(({ server, item }) => {
          const { name, description } = item;
          return {
            server,
            ...flags.has("full") ? item : { name, signature: signatureOf(item), description: summaryOf(description) },
          };
        }),
      omitted,
      capped: true,
    }, found);
  }, SURVEY_SECONDS);
}
