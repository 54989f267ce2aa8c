import { SHELL_AGENTS } from "../agents/shell/startup-script.ts";
import type { CommandSpec } from "./spec.ts";

export const spec: CommandSpec = {
  name: "shim",
  summary: "Have any agent's bash or zsh hand its command lines to cartoon",
  usage: ["install|print|status|uninstall"],
  subcommands: [
    { name: "shim install", summary: "Write the startup file, shims.sh in the configuration folder", usage: [""] },
    { name: "shim print", summary: "Print the startup file", usage: [""] },
    { name: "shim status", summary: "Show whether it is installed and active", usage: [""] },
    { name: "shim uninstall", summary: "Remove the file", usage: [""] },
  ],
  notes: "Start the agent with BASH_ENV naming the file. zsh does not read that by itself, so add to ~/.zshenv:\n" +
    '  case ${BASH_ENV-} in */cartoon/*.sh) [[ -o interactive ]] || . "$BASH_ENV" ;; esac',
};

/** The actions that a startup file calls have an agent's name and more after them. */
export async function run(args: string[], leading: string[]): Promise<number> {
  const [action, name, ...rest] = args;
  const caller = rest.length > 0 ? SHELL_AGENTS.find((agent) => agent === name) : undefined;
  if (!caller) return (await import("./shim-manage.ts")).manageShims(spec, args, leading);

  if (["run", "cut", "refresh"].includes(action)) {
    (await import("./shim-manage.ts")).upgradeStartupFile(caller, action === "refresh" ? rest[0] : undefined);
  }
  // The old functions then go on with the line that they have begun.
  if (action === "refresh") return 1;
  const { ROUTES } = await import("./shim-routes.ts");
  if (!Object.hasOwn(ROUTES, action)) return (await import("./shim-manage.ts")).manageShims(spec, args, leading);
  const ending = await ROUTES[action](caller === "any" ? undefined : caller, rest);
  return ending.signal ? (await import("./exit.ts")).exitLike(ending) : ending.exit ?? 0;
}
