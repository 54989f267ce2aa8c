import { loadConfig } from "../config/load-config.ts";
import { DEFAULT_SETTINGS } from "../config/default-settings.ts";
import type { Config } from "../config/settings.ts";
import { drawSummary } from "../stats/draw-summary.ts";
import { summarizeLedger } from "../stats/summarize-ledger.ts";
import { readLedger, resetLedger } from "../store/read-ledger.ts";
import { FORMAT_FLAG, printFigures } from "./figures.ts";
import { notice, print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { since, SINCE_FLAG } from "./since-flag.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

const resetSpec: CommandSpec = { name: "stats reset", summary: "Start counting again; the archive stays", usage: [""] };

export const spec: CommandSpec = {
  name: "stats",
  summary: "Show the tokens that cartoon has saved",
  usage: ["[--since AGE] [--tag TAG] [--format json]"],
  flags: {
    since: SINCE_FLAG,
    tag: { value: "TAG", repeatable: true, help: "Only runs with this tag" },
    format: FORMAT_FLAG,
  },
  subcommands: [resetSpec],
  notes: "Saved is what the agent would have been shown, less what it was shown and what it then read from raw logs.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  if (args[0] === "reset") {
    parseFlags(resetSpec, [...leading, ...args]);
    resetLedger();
    await print("stats: reset\n");
    return 0;
  }
  const flags = parseFlags(spec, [...leading, ...args]);
  if (flags.operands.length > 0) throw new UsageError(`stats does not know "${flags.operands[0]}"`);
  const from = since(flags);
  const tags = flags.all("tag");
  const summary = summarizeLedger(
    readLedger().filter((entry) => entry.at >= from && tags.every((tag) => entry.tags.includes(tag))),
  );

  const config = await loadConfig();
  for (const warning of config.warnings) await notice(warning);
  const fold = foldSettings(config);
  const data = { ...summary, fold: { enabled: fold !== undefined, ...fold } };
  await printFigures(flags, data, () => drawSummary(summary, fold));
  return 0;
}

/** The fold's settings under their names in the configuration, if it is on for any command. */
function foldSettings({ compress, commands, tokenjuice }: Config): Record<string, unknown> | undefined {
  if (![compress, ...commands.values()].some(({ level }) => level === "fold")) return undefined;
  const settings = Object.entries({ ...DEFAULT_SETTINGS.fold, ...tokenjuice });
  return Object.fromEntries(settings.map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]));
}
