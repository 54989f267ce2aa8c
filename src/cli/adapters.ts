import { encode } from "@toon-format/toon";
import { ADAPTERS } from "../../adapters/mod.ts";
import { print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import type { CommandSpec } from "./spec.ts";

export const spec: CommandSpec = {
  name: "adapters",
  summary: "List the tools whose output cartoon knows",
  usage: [""],
  notes: "A tool is known by its output, whatever started it. The commands are those that agents' shells wrap.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  parseFlags(spec, [...leading, ...args]);
  await print(
    `${encode({ adapters: ADAPTERS.map(({ name, commands }) => ({ name, commands: commands.join(" | ") })) })}\n`,
  );
  return 0;
}
