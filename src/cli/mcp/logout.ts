import { McpClient } from "../../mcp/client.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { readLogin, removeLogin } from "../../mcp/oauth/stored-login.ts";
import { forgetTools } from "../../mcp/tools/cache.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";

export async function run({ operands: [name] }: Flags): Promise<number> {
  const target = (await McpClient.open()).target(name);
  const loggedIn = readLogin(target.url) !== undefined;
  if (loggedIn) await stopServers(target.name);
  removeLogin(target.url);
  forgetTools(target);
  await print(`${loggedIn ? "logged out of" : "not logged in to"} ${target.name}\n`);
  return 0;
}
