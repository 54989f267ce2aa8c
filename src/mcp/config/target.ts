import { homedir } from "node:os";
import { resolve } from "node:path";
import { digest } from "../../store/digest.ts";
import { McpError } from "../mcp-error.ts";
import type { Target } from "../types.ts";
import { badDefinition, definitionOf } from "./definition.ts";
import type { Environment } from "./environment.ts";
import { type Entry, isDisabled } from "./load-servers.ts";

const VARIABLE = /\$\{(env:|input:)?([\w-]+)(?::-([^{}]*))?\}/g;

/** An entry with its variables filled in, for a caller in this folder. */
export function targetOf(entry: Entry, folder: string, environment: Environment): Target {
  const { name, source } = entry;
  if (!entry.trusted) {
    const advice = "which is new or has changed. Read it, then run: cartoon mcp trust";
    throw new McpError("TRUST_REQUIRED", `server ${name} comes from ${source}, ${advice}`);
  }
  if (isDisabled(entry.written)) throw badDefinition(entry, "it is disabled");
  const definition = definitionOf(entry);

  const variables: Record<string, string> = {};
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_, kind, key, fallback) => {
      if (key === "workspaceFolder") return folder;
      if (key === "userHome") return homedir();
      const variable = kind === "input:" ? key.replaceAll("-", "_").toUpperCase() : key;
      const value = fallback === undefined ? process.env[variable] : process.env[variable] || fallback;
      if (typeof value !== "string") throw badDefinition(entry, `the variable ${variable} is not set`);
      return variables[variable] = value;
    });
  const fillAll = (table: Record<string, string>) =>
    Object.fromEntries(Object.entries(table).map(([key, value]) => [key, fill(value)]));
  const filled = {
    name,
    transport: definition.transport,
    command: definition.command.map(fill),
    env: fillAll(definition.env),
    cwd: resolve(folder, fill(definition.cwd ?? ".")),
    url: fill(definition.url),
    headers: fillAll(definition.headers),
    oauth: fillAll(definition.oauth),
  };
  if (filled.transport !== "stdio" && !(/^https?:\/\//i.test(filled.url) && URL.canParse(filled.url))) {
    throw badDefinition(entry, 'its "url" must be an http:// or https:// address');
  }

  const { inherited, telling }: Environment = filled.url ? { inherited: {}, telling: [] } : environment;
  const key = digest([filled, telling.filter((name) => !(name in filled.env)).map((name) => [name, inherited[name]])]);
  return { ...filled, key, timeout: definition.timeout, inherited, variables };
}
