// Decides whether a call may be sent: by the user's rules first, then by the tool's name, its hints and the arguments.
import { isObject } from "../../formats/json/values.ts";
import { ruleFor, type Rules } from "../config/rules.ts";
import { McpError } from "../mcp-error.ts";
import { asWord, wordsOf } from "../names.ts";
import type { Arguments, Tool } from "../types.ts";
import { destructiveSql } from "./sql.ts";

const DANGEROUS_WORD =
  /^(?:(?:delete|remove|drop|destroy|purge|wipe|kill|erase|clear|reset|truncate|flush|prune)(?:s|all|db|database|table|file|user)?|del|rm|rmdir|unlink|uninstall|terminate|shutdown|revoke|discard|overwrite|shred|nuke|force)$/;
const GETS = /^(?:get|describe|is|has|can)$/;
/** These may be nouns too, as in `list_remove_item`, so they count only where the server says that the tool reads. */
const MAY_GET = /^(?:list|read|search|find|show|view|fetch|check|count|preview|inspect|query|lookup)$/;
const JOINS_VERBS = /^(?:and|or|then)$/;
const NAMES_SQL = /^(?:\w*sql\w*|query|queries|statements?|stmt|ddl|migration)$/;

/** Why a call needs `--destructive`, if it does. */
export function dangerOf(tool: Tool, args: Arguments = {}, rules: readonly Rules[] = []): string | undefined {
  const rule = ruleFor(tool.name, rules);
  if (rule) return rule.list === "allow" ? undefined : `it is on the "${rule.list}" list in ${rule.source}`;
  const word = dangerousWord(tool);
  if (word) return `its name has the word "${word}"`;
  const { destructiveHint, readOnlyHint } = tool.annotations ?? {};
  // The protocol gives the first hint no meaning beside the second, and some SDKs set it by default.
  const isMarked = destructiveHint === true && readOnlyHint !== true;
  return dangerIn(args, [], wordsOf(tool.name)) ?? (isMarked ? "its server marks it as destructive" : undefined);
}

/** The destructive verb in a tool's name. In `get_reset_policy`, `reset` only names what is fetched. */
function dangerousWord({ name, annotations }: Tool): string | undefined {
  const words = wordsOf(name);
  const onlyReads = annotations?.readOnlyHint === true;
  let isFetched = false;
  for (const [index, word] of words.entries()) {
    // `get_del` gets and deletes.
    if (DANGEROUS_WORD.test(word) && !(isFetched && (onlyReads || index < words.length - 1))) return word;
    if (GETS.test(word) || (onlyReads && MAY_GET.test(word))) isFetched = true;
    else if (JOINS_VERBS.test(word)) isFetched = false;
  }
}

function dangerIn(value: unknown, path: readonly string[], toolWords: readonly string[]): string | undefined {
  const key = path.at(-1) ?? "";
  if (/^(?:force|confirm)$/i.test(key) && /^"?(?:true|yes|1)"?$/i.test(JSON.stringify(value))) {
    return `${path.join(".")} is true`;
  }
  if (typeof value === "string") {
    const words = [...toolWords, ...path.flatMap(wordsOf)];
    const word = destructiveSql(value, !words.includes("search") && words.some((word) => NAMES_SQL.test(word)));
    return word && `${path.join(".")} is SQL with ${word}`;
  }
  for (const [name, inner] of isObject(value) || Array.isArray(value) ? Object.entries(value) : []) {
    const danger = dangerIn(inner, [...path, name], toolWords);
    if (danger) return danger;
  }
}

/** Throws where the call may not be sent. No flag lifts a `deny` rule. */
export function checkGate(
  server: string,
  tool: Tool,
  args: Arguments,
  rules: readonly Rules[],
  confirmed = false,
): void {
  const refusal = `${server}:${asWord(tool.name)} was not called`;
  const rule = ruleFor(tool.name, rules);
  if (rule?.list === "deny") {
    throw new McpError("TOOL_DENIED", `${refusal}: it is on the "deny" list in ${rule.source}`);
  }
  const danger = !confirmed && dangerOf(tool, args, rules);
  if (danger) throw new McpError("CONFIRMATION_REQUIRED", `${refusal}: ${danger}. Pass --destructive to call it`);
}
