import type { McpClient } from "../../mcp/client.ts";
import { McpError } from "../../mcp/mcp-error.ts";

/** When all servers are asked, one that hangs holds up the others' answers. */
export const SURVEY_SECONDS = 15;

/** What the servers answered. */
export interface Survey<T> {
  answers: { server: string; items: T[] }[];
  /** One line for each server that did not. */
  failures: { server: string; error: string }[];
}

/** Asks the named server, or all of them at once. Only the named one's failure is thrown. */
export async function survey<T>(
  client: McpClient,
  named: string | undefined,
  ask: (server: string) => Promise<T[]>,
): Promise<Survey<T>> {
  const servers = named === undefined ? client.servers : [client.nameOf(named)];
  if (servers.length === 0) throw new McpError("UNKNOWN_SERVER", "no server is set up; try cartoon mcp import, or add");
  const found: Survey<T> = { answers: [], failures: [] };
  for (const [index, outcome] of (await Promise.allSettled(servers.map(ask))).entries()) {
    const server = servers[index];
    if (outcome.status === "fulfilled") found.answers.push({ server, items: outcome.value });
    else if (named !== undefined) throw outcome.reason;
    else found.failures.push({ server, error: oneLine(String(outcome.reason)) });
  }
  return found;
}

/** Of a crash's stderr, the line that most likely names the cause. */
function oneLine(error: string): string {
  const [first, ...rest] = error.split("\n").map((line) => line.trim());
  const cause = rest.findLast((line) => /error|fatal|missing|not found/i.test(line) && !line.startsWith("at "));
  return `${first} ${(cause ?? rest.at(-1) ?? "").slice(0, 300)}`.trim();
}
