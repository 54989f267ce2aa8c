import { parseExactly, tryParse, typeOf } from "../../formats/json/values.ts";
import { didYouMean } from "../../text/nearest.ts";
import { McpError } from "../mcp-error.ts";
import { asLine } from "../names.ts";
import type { Arguments, Schema, Tool } from "../types.ts";
import { alternatives, choicesOf, shapeOf, typesOf } from "./schema.ts";
import { signatureOf } from "./signature.ts";

/** `key=value` words, whose values are still text. The text of a file stays text wherever that is allowed. */
export type Pairs = readonly (readonly [key: string, text: string, isFile?: boolean])[];

/** Adds pairs to a call's arguments, each with the type that the tool's schema gives it. */
export function withPairs(args: Arguments, pairs: Pairs, { inputSchema: root = {} }: Tool): Arguments {
  const { properties, others } = shapeOf(root, root);
  const all = new Map(Object.entries(args));
  const repeated = new Set<string>();
  for (const [key, text, isFile] of pairs) {
    const schema = properties.get(key) ?? others;
    const value = isFile && (typesOf(schema, root)?.has("string") ?? true) ? text : typed(text, schema, root);
    const before = repeated.has(key) && all.get(key);
    all.set(key, Array.isArray(before) && Array.isArray(value) ? [...before, ...value] : value);
    repeated.add(key);
  }
  return Object.fromEntries(all);
}

function typed(text: string, schema: unknown, root: Schema, inList = false): unknown {
  const types = typesOf(schema, root);
  const parsed = tryParse(text, parseExactly);
  const type = typeOf(parsed);
  if (!types || types.has("string")) {
    // Where text is allowed too, a number that would be spelled differently is not meant as one.
    const other = parsed !== undefined && type !== "string" && (types?.has(type) ?? true);
    return other && (type !== "number" || typeof parsed === "number" || !types) ? parsed : text;
  }
  if (types.has(type)) return parsed;
  const loose = tryParse(
    text.toLowerCase().replace(/^\+/, "").replace(/^(-?)0*(?=[\d.])/, "$10").replace(/^(-?)0(?=\d)/, "$1"),
    parseExactly,
  );
  if (types.has(typeOf(loose)) && ["number", "boolean"].includes(typeOf(loose))) return loose;
  if (!types.has("array") || inList || text.startsWith("[")) return text;
  return [typed(text, alternatives(schema, root).find(({ items }) => items)?.items, root, true)];
}

/**
 * Throws where the arguments cannot be what the tool takes; anything deeper is the server's to judge. Returns the names
 * that the tool does not know but does not forbid.
 */
export function checkArguments(args: Arguments, tool: Tool): string[] {
  const { inputSchema: root = {} } = tool;
  const { properties, required, others } = shapeOf(root, root);
  const absent = [...properties.keys()].filter((name) => !Object.hasOwn(args, name));
  const problems: string[] = [];
  const unknown: string[] = [];
  for (const [name, value] of Object.entries(args)) {
    if (properties.has(name)) {
      const problem = mismatch(value, properties.get(name), root);
      if (problem) problems.push(`${name} ${problem}`);
    } else if (!others) {
      const hint = didYouMean(name, absent);
      if (hint || others === false) problems.push(`there is no argument ${name}${hint}`);
      else if (properties.size > 0) unknown.push(name);
    }
  }
  const missing = required.filter((name) => args[name] === undefined && properties.get(name)?.default === undefined);
  if (missing.length > 0) problems.push(`missing ${[...new Set(missing)].join(", ")}`);
  if (problems.length === 0) return unknown;
  throw new McpError("INVALID_ARGUMENTS", [...problems.map(asLine), signatureOf(tool)].join("\n"));
}

function mismatch(value: unknown, schema: unknown, root: Schema): string | undefined {
  // Many schemas leave out that an optional argument may be null.
  if (value === null || value === undefined) return undefined;
  const types = typesOf(schema, root);
  if (types && !types.has(typeOf(value))) return `must be ${[...types].join(" or ")}, not ${typeOf(value)}`;
  const lists = alternatives(schema, root).map(choicesOf);
  const choices = lists.flat().filter((choice) => typeof choice === "string");
  if (typeof value !== "string" || lists.includes(undefined) || choices.includes(value)) return undefined;
  return `is not one of its choices${didYouMean(value, choices)}`;
}

export function accepts(tool: Tool, args: Arguments): boolean {
  try {
    return checkArguments(args, tool).length === 0;
  } catch {
    return false;
  }
}
