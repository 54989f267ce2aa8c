import { encode } from "@toon-format/toon";
import { diagnose } from "../agents/doctor/diagnose.ts";
import { print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

export const spec: CommandSpec = {
  name: "doctor",
  summary: "Check the agents' wiring, the configuration and the archive",
  usage: [""],
  notes: "It ends with status 1 if it finds a fault. Warnings alone leave the status 0.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  if (parseFlags(spec, [...leading, ...args]).operands.length > 0) throw new UsageError("doctor takes no operands");
  const { agents, faults, warnings } = await diagnose();
  const findings = [...faults.map((fault) => ({ fault })), ...warnings.map((warning) => ({ warning }))];
  await print(`${[{ agents }, ...findings].map((part) => encode(part)).join("\n")}\n`);
  return faults.length > 0 ? 1 : 0;
}
