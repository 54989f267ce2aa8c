import { messageOf } from "../text/message-of.ts";
import { isObject } from "../formats/json/values.ts";
import { McpError } from "./mcp-error.ts";
import type { Arguments, Tool, ToolResult } from "./types.ts";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { configFolder } from "../config/paths.ts";
import { userFolder } from "./config/paths.ts";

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

const MODULE = /^([^._].*?)(?<!\.d|\.test)\.m?[jt]s$/;

/** Registers the modules in the user's `handlers` folders, never a project's. Resolves to a warning for each bad one. */
export async function loadHandlers(): Promise<string[]> {
  const warnings: string[] = [];
  for (const folder of [userFolder(), configFolder()].map((parent) => join(parent, "handlers")).filter(existsSync)) {
    for (const file of readdirSync(folder).sort()) {
      const name = MODULE.exec(file)?.[1];
      if (!name) continue;
      const path = join(folder, file);
      try {
        // Loaded here, since few have a handler and every command would pay for it.
        const { pathToFileURL } = await import("node:url");
        const { default: handler, server = name, aliases = [], tools } = await import(pathToFileURL(path).href);
        if (typeof handler !== "function") throw new Error("its default export is not a function");
        register([server, aliases].flat(), handler, tools);
      } catch (error) {
        warnings.push(`${path} could not be loaded: ${messageOf(error)}`);
        // Calls that were meant for it must not reach the server instead.
        register(name, () => Promise.reject(error));
      }
    }
  }
  return warnings;
}
