// The deny and ask rules that other clients have for MCP tools. A call from the shell would get around them.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { claude } from "../../agents/claude.ts";
import { findSettings } from "../../agents/settings/find-settings.ts";
import { isObject } from "../../formats/json/values.ts";
import { parseSettings, readSettingsText, type Settings } from "./read-settings.ts";
import { joinLists, type Lists, matchesGlob } from "./rules.ts";

const textsIn = (list: unknown): string[] => [list].flat().filter((item) => typeof item === "string");

/** The clients that keep their rules under `permissions`: where, and which of a server's tools a rule names. */
const PERMISSIONS: Record<string, { files(cwd: string): string[]; tools(rule: string, server: string): string[] }> = {
  "claude-code": { files: (cwd) => findSettings(claude, cwd).map(({ path }) => path), tools: claudeTools },
  cursor: {
    files: (cwd) => [join(homedir(), ".cursor/cli-config.json"), join(cwd, ".cursor/cli.json")],
    tools(rule, server) {
      const [, named, tool = "*"] = /^Mcp\(([^:]+)(?::(.+))?\)$/.exec(rule) ?? [];
      return named && matchesGlob(server, named.trim()) ? [tool.trim()] : [];
    },
  },
};

/** `mcp__db`, `mcp__db__query`, `mcp__*__drop_*`, `mcp__*`. A rule for certain arguments counts for the whole tool. */
function claudeTools(rule: string, server: string): string[] {
  const name = rule.replace(/\(.*/s, "");
  const spelt = server.replace(/[^\w-]/g, "_");
  if (name.startsWith(`mcp__${spelt}__`)) return [name.slice(`mcp__${spelt}__`.length)];
  const [, named, tool = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
  return name === "*" || (named && matchesGlob(spelt, named)) ? [tool] : [];
}

/** A function that gives a client's rules for one of its servers. Without a client, those of all count. */
export async function readClientRules(
  client: string | undefined,
  cwd: string,
): Promise<(server: string, written: unknown) => Lists> {
  const found: ((server: string) => Lists)[] = [];
  for (const [name, { files, tools }] of Object.entries(PERMISSIONS)) {
    for (const path of name === (client ?? name) ? files(cwd).filter(existsSync) : []) {
      const { permissions } = await parseSettings(readSettingsText(path), path);
      const { deny, ask } = isObject(permissions) ? permissions : {} as Settings;
      const named = (rules: unknown, server: string) => textsIn(rules).flatMap((rule) => tools(rule, server));
      found.push((server) => ({ deny: named(deny, server), confirm: named(ask, server) }));
    }
  }
  return (server, written) => joinLists(isObject(written) ? ownRules(written) : {}, ...found.map((of) => of(server)));
}

/** Codex, Gemini CLI and Cline keep their rules in the server's own entry, as we do. */
function ownRules(written: Settings): Lists {
  const only = written.enabled_tools ?? written.includeTools;
  const modes = Object.entries(isObject(written.tools) ? written.tools : {})
    .flatMap(([tool, settings]) => isObject(settings) && settings.approval_mode ? [{ tool, ...settings }] : []);
  const asksAlways = written.default_tools_approval_mode === "prompt";
  return {
    deny: [
      ...only ? ["*", ...textsIn(only).map((tool) => `!${tool}`)] : [],
      ...[written.disabled_tools, written.disabledTools, written.excludeTools, written.deny].flatMap(textsIn),
    ],
    confirm: [
      ...asksAlways ? ["*"] : [],
      ...modes.flatMap(({ tool, approval_mode: mode }: Settings) => {
        return mode === "prompt" ? [`${tool}`] : asksAlways ? [`!${tool}`] : [];
      }),
      ...textsIn(written.confirm),
    ],
  };
}
