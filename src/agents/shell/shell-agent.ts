/** Whom a set of shell functions is for: one of the two agents that get them by default, or any. */
export const SHELL_AGENTS = ["claude", "codex", "any"] as const;
export type ShellAgent = typeof SHELL_AGENTS[number];
