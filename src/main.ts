import { COMMANDS, runSubcommand } from "./cli/commands.ts";
import type { Ending } from "./lines/types.ts";

const ending = await dispatch(process.argv.slice(2))
  .catch(async (error): Promise<Ending> => ({
    exit: await (await import("./cli/report-error.ts")).reportError(error),
  }));
if (ending.signal) await (await import("./cli/exit.ts")).exitLike(ending);
process.exit(ending.exit);

/** Picks the command, loads only that, and resolves to how cartoon should end. */
async function dispatch(args: string[]): Promise<Ending> {
  // A link named mcptoon stands for `cartoon mcp`.
  if (/(?:^|[\\/])mcptoon(?:\.exe)?$/.test(process.argv0)) args = ["mcp", ...args];
  const [first = "-"] = args;
  if (Object.hasOwn(COMMANDS, first)) return { exit: await runSubcommand(first, args.slice(1), []) };
  if (!first.startsWith("-")) return (await import("./cli/wrap.ts")).wrap(args);
  return (await import("./cli/dispatch-flags.ts")).dispatchFlags(args);
}
