import { utimesSync } from "node:fs";
import { basename } from "node:path";
import { encode } from "@toon-format/toon";
import { applyEdit, readState, revertEdit } from "../agents/settings/apply-edit.ts";
import type { Edit } from "../agents/settings/edit.ts";
import { bashEnvValue } from "../agents/shell/bash-env-value.ts";
import { functionsFile } from "../agents/shell/functions-file.ts";
import type { ShellAgent } from "../agents/shell/shell-agent.ts";
import { shellFunctions } from "../agents/shell/shell-functions.ts";
import { shellQuote } from "../text/shell-quote.ts";
import { print } from "./output.ts";
import type { CommandSpec } from "./spec.ts";
import { parseSubcommand } from "./subcommand.ts";

/** `shim install`, `print`, `status` and `uninstall`. */
export async function manageShims(spec: CommandSpec, args: string[], leading: string[]): Promise<number> {
  const [action] = parseSubcommand(spec, args, leading);
  const file = await functionsFile();
  const value = bashEnvValue(file.path);
  if (action === "print") await print(await shellFunctions("any"));
  else if (action === "status") {
    await print(
      `${encode({ shims: readState(file).state, file: file.path, active: process.env.BASH_ENV === value })}\n`,
    );
  } else if (action === "uninstall") await print(`${revertEdit(file) ? "Removed" : "Not installed:"} ${file.path}\n`);
  else {
    write(file);
    await print(`Installed ${file.path}\n  export BASH_ENV=${shellQuote(value)}\n${spec.notes}\n`);
  }
  return 0;
}

/** Writes a file of functions again, after a change to the configuration. */
export async function refreshShims(agent: ShellAgent, path: string): Promise<number> {
  const file = await functionsFile(agent, basename(path));
  if (file.path !== path) return 1;
  write(file);
  return 0;
}

/** Its time tells the functions that they are newer than the configuration. */
function write(file: Edit): void {
  if (!applyEdit(file)) utimesSync(file.path, new Date(), new Date());
}
