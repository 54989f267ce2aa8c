import { McpClient } from "../../mcp/client.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { asWord } from "../../mcp/names.ts";
import { readLogin } from "../../mcp/oauth/stored-login.ts";
import { forgetTools } from "../../mcp/tools/cache.ts";
import type { Target } from "../../mcp/types.ts";
import { notice, print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";

export async function run({ operands: [name] }: Flags): Promise<number> {
  const target = (await McpClient.open()).target(name);
  forgetTools(target);
  await print(`${await endLogin(target) ? "logged out of" : "not logged in to"} ${asWord(target.name)}\n`);
  return 0;
}

/** Revokes and deletes a server's tokens. Resolves to whether it had any. */
export async function endLogin(target: Target): Promise<boolean> {
  if (!readLogin(target.url)) return false;
  await stopServers(target.name);
  const failure = await (await import("../../mcp/oauth/log-out.ts")).logOut(target);
  if (failure) await notice(`the tokens of ${target.name} are deleted, but could not be revoked: ${failure}`);
  return true;
}
