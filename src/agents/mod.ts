import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { vscode } from "./vscode.ts";

/** Each agent under its flag, which is also its program's name. */
export const AGENTS = { claude, copilot, vscode, codex, gemini, opencode };

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

/** What an agent adds to a command's output counts against its limit too. */
const MARGIN = 0.95;

/** The agent that started this process, if it says so. */
export function detectAgent(): AgentName | undefined {
  return AGENT_NAMES.find((name) => process.env[AGENTS[name].variable ?? ""]);
}

/** How many characters of a result an agent shows in one piece. An unknown one is taken for the strictest. */
export function roomFor(agent: AgentName | undefined, failed: boolean): number {
  return AGENTS[agent ?? detectAgent() ?? "claude"].limit(failed) * MARGIN;
}
