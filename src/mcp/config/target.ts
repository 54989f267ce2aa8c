import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { cacheFolder } from "../../config/paths.ts";
import { digest } from "../../store/digest.ts";
import { McpError } from "../mcp-error.ts";
import type { Definition, Target } from "../types.ts";
import { badDefinition, definitionOf } from "./definition.ts";
import { type Entry, isDisabled } from "./load-servers.ts";
import { matchesGlob } from "./rules.ts";

const VARIABLE = /\$\{(env:|input:)?([\w-]+)(?::-([^{}]*))?\}/g;

/** An entry with its variables filled in, for a caller in this folder. */
export function targetOf(entry: Entry, folder: string): Target {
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
      variables[variable] = value;
      return value;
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

  const inherited = filled.url ? {} : inheritedBy(definition);
  const key = digest([filled, significantVariables({ inherited, env: filled.env })]);
  const { timeout, ...lasting } = definition;
  const cacheFile = join(cacheFolder(), "mcp", `${key}.json`);
  return { ...filled, key, definitionKey: digest([name, lasting]), cacheFile, timeout, inherited, variables };
}

/** What differs between two shells of one user, or concerns only us, and so must not start a second server. */
const INCIDENTAL = new Set([
  ...["_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "PS1", "NO_COLOR", "FORCE_COLOR", "COLORTERM", "TERM"],
  ...["GPG_TTY", "SSH_TTY", "SSH_CLIENT", "SSH_CONNECTION", "TMUX", "TMUX_PANE", "STY", "WINDOWID"],
  ...["TERM_SESSION_ID", "ITERM_SESSION_ID", "XDG_SESSION_ID", "TRACEPARENT", "TRACESTATE"],
  ...["MCPTOON_AGENT_TYPE", "MCPTOON_CALL_TIMEOUT", "CARTOON_MAX_TOKENS"],
]);

/** What a program needs to be found and to start, on POSIX and on Windows. */
const BASIC =
  /^(?:HOME|PATH|SHELL|TERM|USER|LOGNAME|LANG|LC_\w+|TZ|TMPDIR|(?:LOCAL)?APPDATA|COMSPEC|HOME(?:DRIVE|PATH)|PATHEXT|PROGRAMFILES|SYSTEM(?:DRIVE|ROOT)|TE?MP|USER(?:NAME|PROFILE))$/i;

/** What a local server gets of the caller's environment. `MCPTOON_SERVERS` holds the credentials of the others. */
function inheritedBy({ inheritEnv }: Definition): Record<string, string> {
  const { MCPTOON_SERVERS: _, ...all } = process.env as Record<string, string>;
  if (!inheritEnv) return all;
  const isPassed = (name: string) => BASIC.test(name) || inheritEnv.some((pattern) => matchesGlob(name, pattern));
  return Object.fromEntries(Object.entries(all).filter(([name]) => isPassed(name)));
}

/** The inherited variables that could make a server behave differently, in a fixed order. */
export function significantVariables({ inherited, env }: Pick<Target, "inherited" | "env">): [string, string][] {
  const names = Object.keys(inherited).filter((name) => !INCIDENTAL.has(name) && !(name in env));
  return names.sort().map((name) => [name, inherited[name]]);
}
