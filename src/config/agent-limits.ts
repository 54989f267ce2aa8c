/** The agents whose output limit is known. */
export type AgentName = keyof typeof AGENTS;

/** The variable that each agent sets for its commands, and the characters of their output that it shows its model. */
const AGENTS = {
  claude: { variable: "CLAUDECODE", passed: 30_000, failed: 10_000 },
  copilot: { variable: "COPILOT_CLI", passed: 20_000, failed: 20_000 },
  codex: { variable: "CODEX_THREAD_ID", passed: 40_000, failed: 40_000 },
  gemini: { variable: "GEMINI_CLI", passed: 40_000, failed: 40_000 },
  opencode: { variable: "OPENCODE", passed: 50_000, failed: 50_000 },
};

/** The agent that started this process, if it says so. */
export function detectAgent(): AgentName | undefined {
  return (Object.keys(AGENTS) as AgentName[]).find((name) => process.env[AGENTS[name].variable]);
}

export function outputLimit(agent: AgentName, failed: boolean): number {
  return AGENTS[agent][failed ? "failed" : "passed"];
}
