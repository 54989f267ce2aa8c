import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import { McpClient } from "../../mcp/client.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import { asWord } from "../../mcp/names.ts";
import { logIn } from "../../mcp/oauth/log-in.ts";
import { redact } from "../../mcp/secrets.ts";
import { forgetTools } from "../../mcp/tools/cache.ts";
import { timeLimit } from "../../mcp/waiting.ts";
import { messageOf } from "../../text/message-of.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { timeoutFlag } from "./with-client.ts";

const LOGIN_SECONDS = 300;
const OPENERS: Record<string, string[]> = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };

export async function run(flags: Flags): Promise<number> {
  const client = await McpClient.open();
  const target = client.target(flags.operands[0]);
  const { name } = target;
  if (!target.url) {
    throw new McpError("LOGIN_FAILED", `${name} is a local server, which takes its credentials from "env"`);
  }
  const seconds = timeoutFlag(flags) ?? LOGIN_SECONDS;
  try {
    const late = new McpError("TIMEOUT", `the login to ${name} was not finished within ${seconds} s`);
    await timeLimit(seconds, late, (signal) => logIn(target, { scope: flags.text("scope"), visit, signal }));
  } catch (error) {
    throw new McpError(
      error instanceof McpError ? error.code : "LOGIN_FAILED",
      redact(messageOf(error), client.secrets()),
    );
  }
  // A session and a list of tools belong to whoever was logged in before.
  forgetTools(target);
  await stopServers(name);
  await print(`logged in to ${asWord(name)}\n`);
  return 0;
}

async function visit({ href, protocol }: URL): Promise<void> {
  if (!/^https?:$/.test(protocol)) throw new Error("the server's login page is not a web address");
  await print(`Open this page to log in:\n${href}\n`, "stderr");
  const { BROWSER } = process.env;
  if (!BROWSER && !isatty(2)) return;
  const [program, ...args] = BROWSER?.split(" ").filter((word) => word !== "%s") ?? OPENERS[process.platform] ??
    ["xdg-open"];
  spawn(program, [...args, href], { stdio: "ignore", detached: true }).on("error", () => {}).unref();
}
