import { existsSync } from "node:fs";
import { isObject } from "../../formats/json/values.ts";
import { McpClient } from "../../mcp/client.ts";
import { editServers } from "../../mcp/config/edit-servers.ts";
import { entriesOf, loadServers } from "../../mcp/config/load-servers.ts";
import { userFile } from "../../mcp/config/paths.ts";
import { targetOf } from "../../mcp/config/target.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import type { Target } from "../../mcp/types.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { endLogin } from "./logout.ts";

export async function run({ operands: [name] }: Flags): Promise<number> {
  const path = userFile();
  let written: unknown;
  if (existsSync(path)) {
    await editServers(path, (servers) => {
      written = servers.get(name);
      return [[name, undefined]];
    });
  }
  if (written === undefined) {
    const client = await McpClient.open();
    const { name: known, source } = client.entries.get(client.nameOf(name)) ?? { name, source: "a handler" };
    throw new McpError("BAD_CONFIG", `${name} is not in ${path}; ${known} is set in ${source}`);
  }
  await stopServers(name);
  const target = loginTarget(name, written);
  // A login belongs to an address, which another server may share.
  const others = target ? await loadServers(process.cwd()) : [];
  const isShared = others.some((other) => other.trusted && loginTarget(other.name, other.written)?.url === target?.url);
  const loggedOut = target && !isShared && await endLogin(target);
  await print(`removed ${name} from ${path}${loggedOut ? ", and logged out" : ""}\n`);
  return 0;
}

/** A target with only the fields that a login needs, since the server may be disabled or use a variable that is unset. */
function loginTarget(name: string, written: unknown): Target | undefined {
  const { url, serverUrl, oauth } = isObject(written) ? written : {} as Record<string, unknown>;
  for (const needed of [{ url, serverUrl, oauth }, { url, serverUrl }]) {
    try {
      return targetOf(entriesOf([[name, needed]], userFile())[0], process.cwd());
    } catch { /* It is a local server, or a variable in it is not set. */ }
  }
}
