import type { Command } from "./spec.ts";

/** The subcommands, in the order of the help. Only the one that is called is loaded. */
export const COMMANDS: Record<string, () => Promise<Command>> = {
  ingest: () => import("./ingest.ts"),
  logs: () => import("./logs.ts"),
  last: () => import("./last.ts"),
  diff: () => import("./diff.ts"),
  stats: () => import("./stats.ts"),
  learn: () => import("./learn.ts"),
  mcp: () => import("./mcp.ts"),

  setup: () => import("./setup.ts"),
  hook: () => import("./hook.ts"),
  shim: () => import("./shim.ts"),
  instructions: () => import("./instructions.ts"),
  doctor: () => import("./doctor.ts"),

  adapters: () => import("./adapters.ts"),
  completions: () => import("./completions.ts"),
};
