import { existsSync } from "node:fs";
import { editServers } from "../../mcp/config/edit-servers.ts";
import { userFile } from "../../mcp/config/paths.ts";
import { joinLists, listsIn, RULE_LISTS } from "../../mcp/config/rules.ts";
import { stopServers } from "../../mcp/daemon/sockets.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { UsageError } from "../spec.ts";

export async function add(flags: Flags): Promise<number> {
  const [name] = flags.operands;
  if (!/^[^\s:]+$/.test(name) || name === "__proto__") {
    throw new UsageError(`"${name}" cannot name a server: it takes one word without a colon`);
  }
  const server = definitionFrom(flags);
  const lists = Object.fromEntries(RULE_LISTS.map((list) => [list, flags.all(list)]));
  // A server that is set up again keeps its rules.
  const names = await editServers(
    userFile(),
    (old) => [[name, { ...server, ...joinLists(listsIn(old.get(name)), lists) }]],
  );
  const replaced = names.includes(name);
  if (replaced) await stopServers(name);
  await print(`${replaced ? "replaced" : "added"} ${name} in ${userFile()}\n`);
  return 0;
}

function definitionFrom(flags: Flags): object {
  const [transport, another] = ["stdio", "http", "sse"].filter((name) => flags.has(name));
  if (!transport || another) throw new UsageError("add takes either --stdio <command…> or --http <url>");
  const misplaced = (transport === "stdio" ? ["header"] : ["env", "clean-env"]).find((name) => flags.has(name));
  if (misplaced) throw new UsageError(`--${misplaced} does not go with --${transport}`);
  if (transport === "stdio") {
    const [program, ...args] = flags.all("stdio").filter((word, index) => index > 0 || word !== "--");
    if (!program) throw new UsageError("--stdio needs the server's command");
    const env = table(flags, "env", /^([^=\s]+)=(.*)$/s, "K=V");
    return { transport, command: [program], args, env, inheritEnv: flags.has("clean-env") ? false : undefined };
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

export async function init(): Promise<number> {
  const path = userFile();
  const existed = existsSync(path);
  await editServers(path, () => []);
  await print(existed ? `${path} exists already\n` : `created ${path}\nnext: cartoon mcp import, or cartoon mcp add\n`);
  return 0;
}
