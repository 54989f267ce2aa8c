import { isObject } from "../../formats/json/values.ts";
import { McpError } from "../mcp-error.ts";
import type { Definition } from "../types.ts";
import type { Entry } from "./load-servers.ts";

export function badDefinition({ name, source }: Entry, problem: string): McpError {
  return new McpError("BAD_CONFIG", `server ${name} in ${source}: ${problem}`);
}

/** Checks an entry, and brings mcptoon's shape and the `mcpServers` one to the same form. */
export function definitionOf(entry: Entry): Definition {
  const { written } = entry;
  if (!isObject(written)) throw badDefinition(entry, "it must be an object");
  const text = (key: string, value: unknown): string => {
    if (typeof value !== "object") return String(value);
    throw badDefinition(entry, `"${key}" may hold only text`);
  };
  const list = (key: string) => [written[key] ?? []].flat().map((value) => text(key, value));
  const table = (key: string) => {
    const values = written[key] ?? {};
    if (!isObject(values)) throw badDefinition(entry, `"${key}" must be an object`);
    const given = Object.entries(values).filter(([, value]) => value !== null);
    return Object.fromEntries(given.map(([name, value]) => [name, text(key, value)]));
  };

  const [url = ""] = [...list("url"), ...list("serverUrl")];
  const command = list("command");
  const named = text("transport", written.transport || written.type || (url && !command[0] ? "http" : "stdio"));
  const transport = named.trim().toLowerCase().replace(/^streamable[-_]?/, "");
  if (transport !== "stdio" && transport !== "http" && transport !== "sse") {
    throw badDefinition(entry, `its transport is stdio, http or sse, not "${named}"`);
  }
  const local = transport === "stdio";
  if (!(local ? command[0] : url)) throw badDefinition(entry, `it has no "${local ? "command" : "url"}"`);
  const timeout = written.timeout ? Number(text("timeout", written.timeout)) : undefined;
  if (timeout !== undefined && !(timeout > 0)) throw badDefinition(entry, '"timeout" must be a number of seconds');
  return {
    transport,
    command: local ? [...command, ...list("args")] : [],
    env: table("env"),
    inheritEnv: (written.inheritEnv ?? true) === true ? undefined : inheritedNames(entry, written.inheritEnv),
    cwd: list("cwd")[0],
    url: local ? "" : url,
    headers: table("headers"),
    oauth: table("oauth"),
    timeout,
  };
}

function inheritedNames(entry: Entry, value: unknown): string[] {
  if (value === false) return [];
  if (Array.isArray(value) && value.every((name) => typeof name === "string")) return value;
  throw badDefinition(entry, '"inheritEnv" is true, false or a list of variables');
}
