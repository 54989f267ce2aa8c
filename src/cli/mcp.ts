import { McpError } from "../mcp/mcp-error.ts";
import { didYouMean } from "../text/nearest.ts";
import { ALIASES, CALL_FLAGS, SUBCOMMANDS } from "./mcp/subcommands.ts";
import { print, printVersion } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, HelpRequest, UsageError } from "./spec.ts";

export const spec: CommandSpec = {
  name: "mcp",
  summary: "Use MCP servers from the shell, in few tokens",
  usage: ["<command> [flags]"],
  subcommands: Object.entries(SUBCOMMANDS).map(([name, { summary, usage, flags }]) => {
    return { name: `mcp ${name}`, summary, usage, flags };
  }),
  notes: "Start with manifest or search, then inspect a tool, then call it.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  if (args[0] === "daemon" && args.length === 2) {
    await (await import("../mcp/daemon/serve.ts")).serve(args[1]);
    return 0;
  }
  // As in mcptoon, the flags may also stand before the command.
  const all = [...leading, ...args];
  if (all[0] === "--version") return await printVersion();
  const words = all[0]?.startsWith("-") ? parseFlags({ ...spec, flags: CALL_FLAGS }, all, true).operands : all;
  const { name, rest } = findCommand(words);
  const own = [...all.slice(0, all.length - words.length), ...rest];
  const subcommand = SUBCOMMANDS[name];

  // All that follows --stdio belongs to the server.
  const split = name === "add" ? own.indexOf("--stdio") : -1;
  const flags = parseFlags({ ...subcommand, name: `mcp ${name}` }, split < 0 ? own : own.slice(0, split));
  for (const word of split < 0 ? [] : own.slice(split + 1)) flags.add("stdio", word);
  const [least, most] = subcommand.operands;
  if (flags.operands.length < least || flags.operands.length > most) {
    throw new UsageError(`usage: cartoon mcp ${name} ${subcommand.usage.join(" | ")}`.trim());
  }
  try {
    return await subcommand.run(flags);
  } catch (error) {
    if (!(error instanceof McpError)) throw error;
    await print(`${error}\n`, "stderr");
    return 1;
  }
}

function findCommand(words: string[]): { name: string; rest: string[] } {
  const [first = "help"] = words;
  if (first === "help") throw new HelpRequest(spec);
  const pair = ALIASES.get(`${first} ${words[1]}`);
  const name = pair ?? ALIASES.get(first) ?? first;
  if (Object.hasOwn(SUBCOMMANDS, name)) return { name, rest: words.slice(pair ? 2 : 1) };
  throw new UsageError(`mcp has no command ${first}${didYouMean(first, Object.keys(SUBCOMMANDS))}`);
}
