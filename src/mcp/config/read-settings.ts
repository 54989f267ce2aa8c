import { readText } from "../../config/read-text.ts";
import { isObject, tryParse } from "../../formats/json/values.ts";
import { messageOf } from "../../text/message-of.ts";
import { McpError } from "../mcp-error.ts";

export type Settings = Record<string, unknown>;

/** The keys that the servers stand under, in our files and in other clients'. */
export const SECTIONS = ["mcp_servers", "mcpServers", "servers"];

export function readSettingsText(path: string): string {
  try {
    const text = readText(path);
    // A mangled path or password would be used, and written back by the next edit.
    if (text.includes("\ufffd")) throw new Error("it is not UTF-8");
    return text;
  } catch (error) {
    throw new McpError("BAD_CONFIG", `${path} cannot be read: ${messageOf(error)}`);
  }
}

/** Parses TOML, or JSON that may have comments. An error names the place but quotes nothing, since that may be secret. */
export async function parseSettings(text: string, source: string): Promise<Settings> {
  if (text.trim() === "") return {};
  const value = /\.toml$/i.test(source)
    ? await parseToml(text, source)
    : tryParse(text) ?? await parseCommented(text, source);
  if (isObject(value)) return value;
  throw new McpError("BAD_CONFIG", `${source} must hold an object with "servers"`);
}

async function parseToml(text: string, source: string): Promise<unknown> {
  const { parse } = await import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    throw new McpError(
      "BAD_CONFIG",
      `${source}:${(error as { line: number }).line}: ${messageOf(error).split("\n")[0]}`,
    );
  }
}

async function parseCommented(text: string, source: string): Promise<unknown> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: Parameters<typeof parse>[1] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new McpError("BAD_CONFIG", `${source}:${line}: not valid JSON (${printParseErrorCode(errors[0].error)})`);
}

/** The servers of a parsed file, by name and as they were written. */
export function serversIn(settings: Settings, source: string): [string, unknown][] {
  return SECTIONS.flatMap((section) => {
    const servers = settings[section] ?? {};
    if (isObject(servers)) return Object.entries(servers);
    throw new McpError("BAD_CONFIG", `${source}: "${section}" must be an object, with a key for each server`);
  });
}
