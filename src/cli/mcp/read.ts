import { resourcePart } from "../../mcp/results/parts.ts";
import type { Flags } from "../parse-flags.ts";
import { showResult } from "./show-result.ts";
import { withClient } from "./with-client.ts";

export function run(flags: Flags): Promise<number> {
  return withClient(flags, (client, display) => {
    const server = client.nameOf(flags.operands[0]);
    return showResult(display, `${server}:resources/read`, {}, async () => {
      const contents = [(await client.read(server, flags.operands[1])).contents ?? []].flat();
      return contents.map((content) => resourcePart(content, contents.length > 1));
    });
  });
}
