import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";
import { kilo, opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwen } from "./qwen.ts";
import { vscode } from "./vscode.ts";

/** Each agent under its flag, which is also its program's name. */
export const AGENTS = { claude, copilot, vscode, codex, gemini, opencode, kilo, pi, qwen, cline, droid };

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

/** What an agent adds to a command's output counts against its limit too. */
const MARGIN = 0.95;

/** Text of more bytes a character than this may hold stretches of three bytes a character. */
const NARROW_TEXT = 1.02;

/** The agent that started this process, if it says so. */
export function detectAgent(): AgentName | undefined {
  return AGENT_NAMES.find((name) => process.env[AGENTS[name].variable ?? ""]);
}

/**
 * How many characters of a result an agent shows in one piece. An unknown one is taken for the strictest. The `output`
 * that the result is made from tells how wide its characters are.
 */
export function roomFor(name: AgentName | undefined, failed: boolean, output?: Buffer): number {
  const { limit, countsBytes } = readerOf(name);
  const isWide = countsBytes && output && output.length > output.toString().length * NARROW_TEXT;
  return Math.floor(limit(failed) * MARGIN / (isWide ? 3 : 1));
}

/** The agent that reads a command's output. One that does not say who it is counts as Claude Code. */
export function readerOf(name: AgentName | undefined): Agent {
  return AGENTS[name ?? detectAgent() ?? "claude"];
}
