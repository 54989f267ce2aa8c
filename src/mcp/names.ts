// A server chooses its names, and a project its servers'. Neither may start a line or an item in what we print.
import { didYouMean } from "../text/nearest.ts";
import { printable } from "../text/printable.ts";
import { McpError } from "./mcp-error.ts";

/** A text with its line breaks and control characters written as escapes. */
export function asLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n").replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/** A name for a list that spaces separate, in quotes where it could be read as several, or as a heading. */
export function asWord(name: string): string {
  return asLine(/^$|^"|\s|:$/.test(name) ? JSON.stringify(name) : name);
}

/** The lower-case words of a name or a sentence: `dropHTTPTable2` has drop, http, table and 2. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ");
  return spaced.toLowerCase().match(/[a-z\u00c0-\uffff]+|\d+/g) ?? [];
}

const READS_FILE = /(?:^| )(?:cat|(?:read|get|view|open|show) (?:\w+ )?(?:files?|notebook)(?: contents?)?)$/;

/** Whether a tool's name says that its result is the text of a file. */
export function readsFile(tool: string): boolean {
  return READS_FILE.test(wordsOf(tool).join(" "));
}

/** The tool or prompt of this name. */
export function findNamed<T extends { name: string }>(
  items: T[],
  server: string,
  kind: "tool" | "prompt",
  name: string,
): T {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw unknownName(items, server, kind, name);
}

export function unknownName(
  items: readonly { name: string }[],
  server: string,
  kind: "tool" | "prompt",
  name: string,
): McpError {
  const names = items.map((item) => item.name);
  const containing = names.filter((known) => known.toLowerCase().includes(name.toLowerCase())).slice(0, 5);
  const others = containing.length > 0
    ? `; did you mean ${containing.join(" or ")}?`
    : `; see cartoon mcp ${kind === "tool" ? "manifest" : "prompts"} ${server}`;
  const code = kind === "tool" ? "UNKNOWN_TOOL" : "UNKNOWN_PROMPT";
  return new McpError(code, asLine(`${server} has no ${kind} ${name}${didYouMean(name, names) || others}`));
}
