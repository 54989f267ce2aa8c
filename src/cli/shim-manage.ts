import { basename } from "node:path";
import { encode } from "@toon-format/toon";
import { applyEdit, readState, revertEdit } from "../agents/settings/apply-edit.ts";
import { bashEnvValue, startupFile } from "../agents/shell/startup-file.ts";
import { IN_SCRIPT, type ShellAgent } from "../agents/shell/startup-script.ts";
import { shellQuote } from "../text/shell-quote.ts";
import { print } from "./output.ts";
import type { CommandSpec } from "./spec.ts";
import { parseSubcommand } from "./subcommand.ts";

/** `shim install`, `print`, `status` and `uninstall`. */
export async function manageShims(spec: CommandSpec, args: string[], leading: string[]): Promise<number> {
  const [action] = parseSubcommand(spec, args, leading);
  const file = startupFile();
  const value = bashEnvValue(file.path);
  if (action === "print") await print(file.add(""));
  else if (action === "status") {
    await print(`${encode({ shims: readState(file).state, file: file.path, ...activity(value) })}\n`);
  } else if (action === "uninstall") await print(`${revertEdit(file) ? "Removed" : "Not installed:"} ${file.path}\n`);
  else {
    applyEdit(file);
    await print(`Installed ${file.path}\n  export BASH_ENV=${shellQuote(value)}\n${spec.notes}\n`);
  }
  return 0;
}

function activity(bashEnv: string): { active: boolean; reason?: string } {
  const { CARTOON_SHELL, BASH_ENV } = process.env;
  if (CARTOON_SHELL !== IN_SCRIPT) return { active: Boolean(CARTOON_SHELL) || BASH_ENV === bashEnv };
  return {
    active: false,
    reason: "a bash script started this; if it starts an agent it has to unset CARTOON_SHELL first",
  };
}

/** Writes the startup file in the place of version 0.1's shell functions, when those call. */
export function upgradeStartupFile(agent: ShellAgent, path = process.env.BASH_ENV ?? ""): void {
  if (agent === "claude") return;
  try {
    const file = startupFile(agent, agent === "any" ? undefined : basename(path));
    if (readState(file).state === "outdated") applyEdit(file);
  } catch { /* A sandbox may forbid it. The next `cartoon setup` will do it. */ }
}
