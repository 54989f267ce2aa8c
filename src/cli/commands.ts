import type { Command, CommandSpec } from "./spec.ts";

/** The subcommands, in the order of the help. Only the one that is called is loaded. */
export const COMMANDS: Record<string, () => Promise<Command>> = {
  ingest: () => import("./ingest.ts"),
  logs: () => import("./logs.ts"),
  last: () => import("./last.ts"),
  diff: () => import("./diff.ts"),
  stats: () => import("./stats.ts"),
  discover: () => import("./discover.ts"),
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

/** The table of all commands and flags, which help and completions are both made from. */
export async function rootSpec(): Promise<CommandSpec> {
  const commands = await Promise.all(Object.values(COMMANDS).map((load) => load()));
  const { WRAP_SPEC } = await import("./wrap-spec.ts");
  return { ...WRAP_SPEC, subcommands: commands.map(({ spec }) => spec) };
}

export async function runSubcommand(name: string, args: string[], leading: string[]): Promise<number> {
  return (await COMMANDS[name]()).run(args, leading, rootSpec);
}
