import type { Ending } from "../lines/types.ts";
import { COMMANDS, runSubcommand } from "./commands.ts";

/** Picks the command, loads only that, and resolves to how cartoon should end. */
export async function dispatch(args: string[]): Promise<Ending> {
  // A link named mcptoon stands for `cartoon mcp`.
  if (/(?:^|[\\/])mcptoon(?:\.exe)?$/.test(process.argv0)) args = ["mcp", ...args];
  const [first = "-"] = args;
  if (Object.hasOwn(COMMANDS, first)) return { exit: await runSubcommand(first, args.slice(1), []) };
  if (!first.startsWith("-")) return (await import("./wrap.ts")).wrap(args);
  return (await import("./dispatch-flags.ts")).dispatchFlags(args);
}
