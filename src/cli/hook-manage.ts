import { encode } from "@toon-format/toon";
import { type Target, TARGETS } from "../agents/install/targets.ts";
import { install, uninstall, wirings } from "../agents/install/wire.ts";
import { HOOK_SPEC } from "./hook-spec.ts";
import { print } from "./output.ts";
import type { Flags } from "./parse-flags.ts";
import { UsageError } from "./spec.ts";
import { parseSubcommand } from "./subcommand.ts";

/** `hook install`, `hook uninstall` and `hook status`. */
export async function manageHooks(args: string[], leading: string[]): Promise<number> {
  const [action, flags] = parseSubcommand(HOOK_SPEC, args, leading);
  if (action === "status") {
    const agents = (await wirings()).map(({ target, scope, state, edit, problem }) => {
      return { agent: target.name, scope, state: problem ?? state, file: edit.path };
    });
    await print(`${encode({ agents })}\n`);
    return 0;
  }
  const options = { project: flags.has("project"), deny: flags.has("deny") };
  for (const target of chosenTargets(flags)) {
    await print(await (action === "install" ? install : uninstall)(target, options));
  }
  return 0;
}

function chosenTargets(flags: Flags): Target[] {
  const named = TARGETS.filter(({ name }) => flags.has(name));
  const targets = named.length > 0 ? named : TARGETS.slice(0, 1);
  if (flags.has("deny") && targets.some(({ name }) => name !== "copilot" && name !== "vscode")) {
    throw new UsageError("--deny goes with --copilot or --vscode");
  }
  return targets;
}
