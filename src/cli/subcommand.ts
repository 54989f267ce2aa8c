import { didYouMean } from "../text/nearest.ts";
import { type Flags, parseFlags } from "./parse-flags.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

/** Parses a command line that names one of a command's subcommands and has no operands. */
export function parseSubcommand(spec: CommandSpec, args: string[], leading: string[]): [string, Flags] {
  const subcommands = new Map(spec.subcommands!.map((sub) => [sub.name.slice(spec.name.length + 1), sub]));
  const [name = "", ...rest] = args;
  const subcommand = subcommands.get(name);
  const flags = parseFlags(subcommand ?? spec, [...leading, ...subcommand ? rest : args]);
  const names = [...subcommands.keys()];
  if (!subcommand) throw new UsageError(`${spec.name} takes one of ${names.join(", ")}${didYouMean(name, names)}`);
  if (flags.operands.length > 0) {
    const [operand] = flags.operands;
    const hint = didYouMean(operand, Object.keys(subcommand.flags ?? {}), "--");
    throw new UsageError(`${subcommand.name} does not take "${operand}"${hint}`);
  }
  return [name, flags];
}
