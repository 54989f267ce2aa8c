import { didYouMean } from "../../text/nearest.ts";
import { McpError } from "../mcp-error.ts";
import { asLine } from "../names.ts";

/** The tool or prompt of this name. */
export function pick<T extends { name: string }>(items: T[], server: string, kind: "tool" | "prompt", name: string): T {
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
