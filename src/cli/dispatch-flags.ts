import type { Ending } from "../lines/types.ts";
import { COMMANDS, runSubcommand } from "./commands.ts";
import { displayOptions } from "./display-options.ts";
import { printVersion } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { UsageError } from "./spec.ts";
import { WRAP_SPEC } from "./wrap-spec.ts";

/** A command line that starts with flags of cartoon's own. */
export async function dispatchFlags(args: string[]): Promise<Ending> {
  const flags = parseFlags(WRAP_SPEC, args, true);
  if (flags.has("version")) return { exit: await printVersion() };
  const { operands, afterDashes } = flags;
  const script = flags.text("shell");
  if (script !== undefined && operands.length > 0) {
    throw new UsageError("-c takes one string: put the whole command in quotes");
  }
  if (script === undefined && operands.length === 0) throw new UsageError("no command given; try cartoon --help");

  const [name, ...rest] = operands[0] === "-" ? ["ingest", ...operands] : operands;
  if (!afterDashes && Object.hasOwn(COMMANDS, name)) {
    return { exit: await runSubcommand(name, rest, args.slice(0, args.length - operands.length)) };
  }
  return (await import("./wrap.ts")).wrap(script ?? operands, { ...displayOptions(flags), fast: flags.has("fast") });
}
