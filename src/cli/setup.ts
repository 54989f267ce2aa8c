import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { install } from "../agents/install/wire.ts";
import { AGENT_NAMES, type AgentName, AGENTS } from "../agents/mod.ts";
import { messageOf } from "../text/message-of.ts";
import { PROJECT_FLAG } from "./hook-spec.ts";
import { notice, print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

export const spec: CommandSpec = {
  name: "setup",
  summary: "Wire cartoon into every coding agent on this machine",
  usage: ["[--project] [--tools]"],
  flags: {
    ...PROJECT_FLAG,
    tools: { help: "Also compact the results of the agents' own MCP, Grep and Glob calls, without loss" },
  },
  notes: "An agent is found by its program or its settings folder. `cartoon hook uninstall` takes one out again.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const flags = parseFlags(spec, [...leading, ...args]);
  if (flags.operands.length > 0) {
    throw new UsageError("setup takes no operands; `cartoon hook install` wires one agent");
  }
  // VS Code's hook changes what permission rules see, so it has to be asked for.
  const found = AGENT_NAMES.filter((agent) => agent !== "vscode" && isPresent(agent));
  if (found.length === 0) {
    await print("No agent found. `cartoon shim install` and `cartoon instructions install` work with any.\n");
  }
  let status = 0;
  for (const agent of found) {
    try {
      await print(await install(agent, { project: flags.has("project"), tools: flags.has("tools") }));
    } catch (error) {
      await notice(`${AGENTS[agent].title}: ${messageOf(error)}`);
      status = 1;
    }
  }
  return status;
}

function isPresent(name: AgentName): boolean {
  const programs = (process.env.PATH ?? "").split(delimiter).filter(Boolean).map((folder) => join(folder, name));
  return [AGENTS[name].userFolder(), ...programs].some((path) => existsSync(path));
}
