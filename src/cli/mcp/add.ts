import { editServers } from "../../mcp/config/edit-servers.ts";
import { userFile } from "../../mcp/config/paths.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { UsageError } from "../spec.ts";

export async function run(flags: Flags): Promise<number> {
  const [name] = flags.operands;
  if (!/^[^\s:]+$/.test(name) || name === "__proto__") {
    throw new UsageError(`"${name}" cannot name a server: it takes one word without a colon`);
  }
  const server = definitionFrom(flags);
  const replaced = (await editServers(userFile(), () => [[name, server]])).includes(name);
  if (replaced) await stopServers(name);
  await print(`${replaced ? "replaced" : "added"} ${name} in ${userFile()}\n`);
  return 0;
}

function definitionFrom(flags: Flags): object {
  const [transport, another] = ["stdio", "http", "sse"].filter((name) => flags.has(name));
  if (!transport || another) throw new UsageError("add takes either --stdio <command…> or --http <url>");
  const misplaced = transport === "stdio" ? "header" : "env";
  if (flags.has(misplaced)) throw new UsageError(`--${misplaced} does not go with --${transport}`);
  if (transport === "stdio") {
    const [program, ...args] = flags.all("stdio").filter((word, index) => index > 0 || word !== "--");
    if (!program) throw new UsageError("--stdio needs the server's command");
    return { transport, command: [program], args, env: table(flags, "env", /^([^=\s]+)=(.*)$/s, "K=V") };
  }
  const url = flags.text(transport)!;
  if (!/^(?:https?:\/\/.|\$\{)/i.test(url)) throw new UsageError(`--${transport} takes an http:// or https:// address`);
  return { transport, url, headers: table(flags, "header", /^([\w.-]+) *:\s*(.*)$/s, "'K: V'") };
}

function table(flags: Flags, flag: string, pattern: RegExp, form: string): object | undefined {
  const pairs = flags.all(flag).map((text) => pattern.exec(text)?.slice(1));
  if (pairs.includes(undefined)) throw new UsageError(`--${flag} takes ${form}`);
  return pairs.length > 0 ? Object.fromEntries(pairs as string[][]) : undefined;
}
