import { isObject } from "../../formats/json/values.ts";
import { McpError } from "../mcp-error.ts";
import type { Arguments, Tool } from "../types.ts";
import { wordsOf } from "../names.ts";

const DANGEROUS_WORD =
  /^(?:(?:delete|remove|drop|destroy|purge|wipe|kill|erase|clear|reset|truncate|flush|prune)(?:s|all|db|database|table|file|user)?|del|rm|rmdir|unlink|uninstall|terminate|shutdown|revoke|discard|overwrite|shred|nuke|force)$/;

/** Why a call needs `--destructive`, if it does. A server's hints can add a reason, but take none away. */
export function dangerOf({ name, annotations }: Tool, args: Arguments = {}): string | undefined {
  const word = wordsOf(name).find((word) => DANGEROUS_WORD.test(word));
  if (word) return `its name has the word "${word}"`;
  const flag = forcingFlag(args);
  if (flag) return `${flag} is true`;
  return annotations?.destructiveHint === true ? "its server marks it as destructive" : undefined;
}

function forcingFlag(args: Arguments): string | undefined {
  for (const [key, value] of Object.entries(args)) {
    if (/^(?:force|confirm)$/i.test(key) && /^(?:true|yes|1)$/i.test(JSON.stringify(value)?.replaceAll('"', ""))) {
      return key;
    }
    const inner = isObject(value) && forcingFlag(value);
    if (inner) return `${key}.${inner}`;
  }
}

export function refuseDanger(server: string, tool: Tool, args: Arguments): void {
  const danger = dangerOf(tool, args);
  if (!danger) return;
  throw new McpError(
    "CONFIRMATION_REQUIRED",
    `${server}:${tool.name} was not called: ${danger}. Pass --destructive to call it`,
  );
}
