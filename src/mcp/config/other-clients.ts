import { homedir } from "node:os";
import { join } from "node:path";
import { isObject } from "../../formats/json/values.ts";
import { serversIn, type Settings } from "./read-settings.ts";

/** A file in which another client keeps its servers. */
export interface ClientFile {
  client: string;
  path: string;
  /** It came with the project, so its servers need the user's trust. */
  ofProject?: boolean;
}

export const CLIENTS = ["claude-code", "claude-desktop", "cursor", "vscode", "codex"];

export function clientFiles(cwd: string): ClientFile[] {
  const { APPDATA, CLAUDE_CONFIG_DIR, CODEX_HOME, XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  const applications = [join(home, "Library/Application Support"), APPDATA, XDG_CONFIG_HOME, join(home, ".config")];
  const inApplications = (path: string) => applications.flatMap((folder) => folder ? [join(folder, path)] : []);
  const own = {
    "claude-code": [join(CLAUDE_CONFIG_DIR || home, ".claude.json")],
    "claude-desktop": inApplications("Claude/claude_desktop_config.json"),
    cursor: [join(home, ".cursor/mcp.json")],
    vscode: ["Code/User/mcp.json", "Code/User/settings.json", "Code - Insiders/User/mcp.json"].flatMap(inApplications),
    codex: [join(CODEX_HOME || join(home, ".codex"), "config.toml")],
  };
  const project = {
    "claude-code": ".mcp.json",
    cursor: ".cursor/mcp.json",
    vscode: ".vscode/mcp.json",
    codex: ".codex/config.toml",
  };
  return [
    ...Object.entries(own).flatMap(([client, paths]) => paths.map((path) => ({ client, path }))),
    ...Object.entries(project).map(([client, path]) => ({ client, path: join(cwd, path), ofProject: true })),
  ].filter(({ path }, index, files) => files.findIndex((file) => file.path === path) === index);
}

/** The servers in another client's file. Claude Code keeps some by project, and VS Code's settings under `mcp`. */
export function clientServers(settings: Settings, path: string, cwd: string): [string, unknown][] {
  const places = [isObject(settings.projects) && settings.projects[cwd], settings, settings.mcp];
  return places.filter(isObject).flatMap((place) => serversIn(place, path))
    .map(([name, written]) => [name, isObject(written) ? withHeaders(written) : written]);
}

/** Codex has three keys for headers. */
function withHeaders(written: Settings): Settings {
  const { http_headers, env_http_headers, bearer_token_env_var: bearer } = written;
  if (!http_headers && !env_http_headers && !bearer) return written;
  // Anything but text stays as it is, to be refused with its server.
  const reference = (variable: unknown, before = "") =>
    typeof variable === "string" ? `${before}\${${variable}}` : variable;
  const fromVariables = Object.entries(env_http_headers ?? {}).map(([name, variable]) => [name, reference(variable)]);
  const headers = { ...http_headers as object, ...Object.fromEntries(fromVariables) };
  if (bearer) headers.Authorization = reference(bearer, "Bearer ");
  return { ...written, headers };
}
