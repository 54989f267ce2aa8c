import { stopServers } from "../../mcp/daemon/sockets.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";

export async function run({ operands: [name] }: Flags): Promise<number> {
  await print(await stopServers(name) ? "stopped\n" : "nothing is running\n");
  return 0;
}
