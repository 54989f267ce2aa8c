import { existsSync } from "node:fs";
import { McpClient } from "../../mcp/client.ts";
import { editServers } from "../../mcp/config/edit-servers.ts";
import { userFile } from "../../mcp/config/paths.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";

export async function run({ operands: [name] }: Flags): Promise<number> {
  const path = userFile();
  if (!existsSync(path) || !(await editServers(path, () => [[name, undefined]])).includes(name)) {
    const client = await McpClient.open();
    const { name: known, source } = client.entries.get(client.nameOf(name))!;
    throw new McpError("BAD_CONFIG", `${name} is not in ${path}; ${known} is set in ${source}`);
  }
  await stopServers(name);
  await print(`removed ${name} from ${path}\n`);
  return 0;
}
