import { roomFor } from "../agents/mod.ts";
import { SHELL_AGENTS } from "../agents/shell/shell-agent.ts";
import type { CommandSpec } from "./spec.ts";

export const spec: CommandSpec = {
  name: "shim",
  summary: "Give any agent's shell the functions that wrap dev-loop commands",
  usage: ["install|print|status|uninstall"],
  subcommands: [
    { name: "shim install", summary: "Write the functions to shims.sh in the configuration folder", usage: [""] },
    { name: "shim print", summary: "Print the functions", usage: [""] },
    { name: "shim status", summary: "Show whether they are installed and active", usage: [""] },
    { name: "shim uninstall", summary: "Remove the file", usage: [""] },
  ],
  notes: "Start the agent with BASH_ENV naming the file. zsh does not read that by itself, so add to ~/.zshenv:\n" +
    '  case ${BASH_ENV-} in */cartoon/*.sh) [[ -o interactive ]] || . "$BASH_ENV" ;; esac',
};

/** `run`, `cut` and `refresh` are what the functions themselves call. */
export async function run(args: string[], leading: string[]): Promise<number> {
  const [action, name, ...rest] = args;
  const caller = rest.length > 0 ? SHELL_AGENTS.find((agent) => agent === name) : undefined;
  const agent = caller === "any" ? undefined : caller;
  if (caller && action === "run") {
    const overrides = { maxChars: roomFor(agent, false), maxCharsOnFailure: roomFor(agent, true) };
    const ending = await (await import("./wrap.ts")).wrap(rest, { agent, overrides });
    return ending.signal ? (await import("./exit.ts")).exitLike(ending) : ending.exit ?? 0;
  }
  if (caller && action === "cut") return (await import("./shim-cut.ts")).cut(agent, rest);
  const { manageShims, refreshShims } = await import("./shim-manage.ts");
  return caller && action === "refresh" ? refreshShims(caller, rest[0]) : manageShims(spec, args, leading);
}
