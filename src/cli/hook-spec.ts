import { AGENT_NAMES, AGENTS } from "../agents/mod.ts";
import type { CommandSpec, FlagSpec } from "./spec.ts";

export const PROJECT_FLAG: Record<string, FlagSpec> = {
  project: { help: "For the project in this folder, instead of for you" },
};

const TARGET: Record<string, FlagSpec> = {
  ...Object.fromEntries(AGENT_NAMES.map((name) => [name, { help: AGENTS[name].title }])),
  claude: { help: "Claude Code, the default" },
  vscode: { help: "VS Code's local chat; rules are then matched against the wrapped command" },
  ...PROJECT_FLAG,
  deny: { help: "With --copilot or --vscode: refuse a plain check and name the wrapped command to run" },
};

const usage = ["[--<agent>] [--project]"];

export const HOOK_SPEC: CommandSpec = {
  name: "hook",
  summary: "Wire cartoon into a coding agent",
  usage: ["install|uninstall [flags]", "status"],
  subcommands: [
    { name: "hook install", summary: "Have an agent use cartoon by itself", usage, flags: TARGET },
    { name: "hook uninstall", summary: "Restore an agent's settings", usage, flags: TARGET },
    { name: "hook status", summary: "Show which agents are wired", usage: [""] },
    {
      name: "hook rewrite",
      summary: "The pre-tool hook: reads a payload from stdin, and never approves anything",
      usage: ["[--deny-mode] [--vscode|--copilot]"],
      flags: {
        "deny-mode": { help: "Refuse and name the wrapped command, instead of replacing it" },
        vscode: { help: "Answer only VS Code, the default without --deny-mode" },
        copilot: { help: "Answer only Copilot CLI" },
      },
    },
  ],
  notes: "Agents call `cartoon hook <agent>` with a payload on stdin.",
};
