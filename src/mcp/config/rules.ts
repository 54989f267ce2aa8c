// A server's `allow`, `confirm` and `deny` lists of tool patterns.
import { isObject } from "../../formats/json/values.ts";
import { McpError } from "../mcp-error.ts";

/** The strictest first. */
export const RULE_LISTS = ["deny", "confirm", "allow"] as const;
export type RuleList = typeof RULE_LISTS[number];
export type Lists = Partial<Record<RuleList, string[]>>;

/** The lists of one server in one file, as they were written. */
export interface Rules extends Partial<Record<RuleList, unknown>> {
  source: string;
}

/** The strictest list that has a tool, in any of the files. */
export function ruleFor(tool: string, all: readonly Rules[]): { list: RuleList; source: string } | undefined {
  for (const list of RULE_LISTS) {
    const rules = all.find((rules) => isListed(tool, patternsOf(rules, list)));
    if (rules) return { list, source: rules.source };
  }
}

function patternsOf(rules: Rules, list: RuleList): string[] {
  const patterns = [rules[list] ?? []].flat();
  if (patterns.every((pattern) => typeof pattern === "string")) return patterns;
  throw new McpError("BAD_CONFIG", `${rules.source}: "${list}" must be a list of tool patterns`);
}

/** The last pattern that matches decides, and one that starts with `!` makes an exception. */
function isListed(tool: string, patterns: readonly string[]): boolean {
  const last = patterns.findLast((pattern) => matchesGlob(tool, pattern.replace(/^!/, "")));
  return last !== undefined && !last.startsWith("!");
}

/** `*` stands for any text. */
export function matchesGlob(name: string, pattern: string): boolean {
  const [first, ...inner] = pattern.split("*");
  const last = inner.pop();
  if (last === undefined) return name === first;
  let at = first.length;
  for (const piece of inner) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}

/** The lists of a server as it was written. */
export function listsIn(written: unknown): Lists {
  const given = RULE_LISTS.filter((list) => isObject(written) && written[list] !== undefined);
  return Object.fromEntries(given.map((list) => [list, (written as Lists)[list]]));
}

/** Each list with the patterns of all, in this order. Empty lists are left out. */
export function joinLists(...all: Lists[]): Lists {
  const joined = RULE_LISTS.map((list) => {
    const patterns = all.flatMap((lists) => lists[list] ?? []);
    return [list, patterns.filter((pattern, index) => patterns.lastIndexOf(pattern) === index)] as const;
  });
  return Object.fromEntries(joined.filter(([, patterns]) => patterns.length > 0));
}

/** An entry that only sets rules, for a handler or for a server that another file defines. */
export function isOnlyRules(written: unknown): boolean {
  const lists = Object.keys(listsIn(written)).length;
  return lists > 0 && lists === Object.keys(written as object).length;
}
