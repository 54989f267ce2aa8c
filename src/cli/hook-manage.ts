import { encode } from "@toon-format/toon";
import { install, uninstall, wirings } from "../agents/install/wire.ts";
import { AGENT_NAMES, type AgentName } from "../agents/mod.ts";
import { HOOK_SPEC } from "./hook-spec.ts";
import { print } from "./output.ts";
import type { Flags } from "./parse-flags.ts";
import { UsageError } from "./spec.ts";
import { parseSubcommand } from "./subcommand.ts";

/** `hook install`, `hook uninstall` and `hook status`. */
export async function manageHooks(args: string[], leading: string[]): Promise<number> {
  const [action, flags] = parseSubcommand(HOOK_SPEC, args, leading);
  if (action === "status") {
    const agents = (await wirings()).map(({ agent, scope, state, edits, problem }) => {
      return { agent, scope, state: problem ?? state, file: edits[0].path };
    });
    await print(`${encode({ agents })}\n`);
    return 0;
  }
  const options = { project: flags.has("project"), deny: flags.has("deny") };
  for (const agent of chosenAgents(flags)) {
    await print(await (action === "install" ? install : uninstall)(agent, options));
  }
  return 0;
}

function chosenAgents(flags: Flags): AgentName[] {
  const named = AGENT_NAMES.filter((name) => flags.has(name));
  const agents: AgentName[] = named.length > 0 ? named : ["claude"];
  if (flags.has("deny") && agents.some((name) => name !== "copilot" && name !== "vscode")) {
    throw new UsageError("--deny goes with --copilot or --vscode");
  }
  return agents;
}
