import { asWord } from "../../mcp/names.ts";
import { searchTools } from "../../mcp/tools/search.ts";
import { signatureOf } from "../../mcp/tools/signature.ts";
import type { Tool } from "../../mcp/types.ts";
import { plural } from "../../text/plural.ts";
import type { Flags } from "../parse-flags.ts";
import { described, flatten, type Listed, summaryOf, survey, SURVEY_SECONDS } from "./catalogue.ts";
import { withClient } from "./with-client.ts";

/** The share of the manifest's size that the full matches may take, and that they may take with the names after them. */
const SHARE = { full: 0.6, all: 0.75 };
const MOST = { full: 5, named: 15 };

export function run(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const found = await survey(client, undefined, (server) => client.tools(server));
    const tools = flatten(found);
    const matches = searchTools(tools, flags.operands.join(" "));
    const line = ({ server, item }: Listed<Tool>) =>
      described(`${server}:${signatureOf(item)}`, flags.has("slim") ? undefined : item.description);
    const isSized = display.head === undefined && !flags.has("full") && ["auto", "toon"].includes(display.format);
    const { full, named } = isSized
      ? choose(matches, tools, line)
      : { full: matches.slice(0, display.head), named: [] };
    const listsNames = display.format === "auto" && named.length > 0;
    const gone = matches.length - full.length - (listsNames ? named.length : 0);
    const more = listsNames ? [`also: ${named.map((tool) => asWord(nameOf(tool))).join(" ")}`] : [];
    return display.list({
      lines: () => full.length > 0 ? [...full.map(line), ...more] : ["no tool matches"],
      names: () => full.map(nameOf),
      data: () =>
        full.map(({ server, item }) => {
          const { name, description } = item;
          return {
            server,
            ...flags.has("full") ? item : { name, signature: signatureOf(item), description: summaryOf(description) },
          };
        }),
      omitted: gone > 0 ? plural(gone, "tool") : undefined,
      capped: true,
    }, found);
  }, SURVEY_SECONDS);
}

function nameOf({ server, item }: Listed<Tool>): string {
  return `${server}:${item.name}`;
}

/** A search that cost more than the list of all names would be of no use. The best match is shown in any case. */
function choose(matches: Listed<Tool>[], tools: Listed<Tool>[], line: (tool: Listed<Tool>) => string) {
  const manifestChars = tools.reduce((chars, { item }) => chars + item.name.length + 1, 0);
  let used = 0;
  const take = (candidates: Listed<Tool>[], text: typeof line, share: number, least = 0) => {
    const taken: Listed<Tool>[] = [];
    for (const tool of candidates) {
      const chars = text(tool).length + 1;
      if (taken.length >= least && used + chars > manifestChars * share) break;
      used += chars;
      taken.push(tool);
    }
    return taken;
  };
  const full = take(matches.slice(0, MOST.full), line, SHARE.full, 1);
  return { full, named: take(matches.slice(full.length, full.length + MOST.named), nameOf, SHARE.all) };
}
