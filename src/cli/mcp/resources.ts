import { asWord } from "../../mcp/names.ts";
import type { Resource } from "../../mcp/types.ts";
import type { Flags } from "../parse-flags.ts";
import { described, showCatalogue } from "./catalogue.ts";

export function run(flags: Flags): Promise<number> {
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
