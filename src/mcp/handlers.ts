import { messageOf } from "../text/message-of.ts";
import { isObject } from "./json/values.ts";
import { McpError } from "./mcp-error.ts";
import type { Arguments, Tool, ToolResult } from "./types.ts";

/** Answers a call with text, data or an MCP result, or returns nothing to leave it to the server. */
export type Handler = (tool: string, args: Arguments) => unknown;

export interface Registration {
  server: string;
  handler: Handler;
  tools: readonly Tool[];
}

const registrations = new Map<string, Registration>();

/**
 * Lets a function answer for a server's name, or for a name and its aliases. `tools` describes what it answers, for the
 * manifest and for typing arguments.
 *
 * @example
 * ```ts
 * register(["clock", "time"], (tool) => tool === "now" ? { iso: new Date().toISOString() } : undefined);
 * ```
 */
export function register(names: string | readonly string[], handler: Handler, tools: readonly Tool[] = []): void {
  const all = [names].flat();
  for (const name of all) registrations.set(name, { server: all[0], handler, tools });
}

export function handlerFor(name: string): Registration | undefined {
  return registrations.get(name);
}

export function handledServers(): string[] {
  return [...new Set([...registrations.values()].map(({ server }) => server))];
}

/** A handler that throws may have acted, so the call does not go on to the server. */
export async function runHandler(
  { server, handler }: Registration,
  tool: string,
  args: Arguments,
): Promise<ToolResult | undefined> {
  try {
    const answer = await handler(tool, JSON.parse(JSON.stringify(args)));
    if (answer === undefined || answer === null) return undefined;
    if (isObject(answer) && Array.isArray(answer.content) && answer.content.every((block) => block?.type)) {
      return answer;
    }
    return { content: [{ type: "text", text: typeof answer === "string" ? answer : JSON.stringify(answer) }] };
  } catch (error) {
    throw new McpError("HANDLER_ERROR", `the handler for ${server} failed: ${messageOf(error)}`);
  }
}
