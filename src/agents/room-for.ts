import { type AgentName, detectAgent, outputLimit } from "../config/agent-limits.ts";

/** What an agent adds to a command's output counts against its limit too. */
const MARGIN = 0.95;

/** How many characters of a result an agent shows in one piece. An unknown one is taken for the strictest. */
export function roomFor(agent: AgentName | undefined, failed: boolean): number {
  return outputLimit(agent ?? detectAgent() ?? "claude", failed) * MARGIN;
}
