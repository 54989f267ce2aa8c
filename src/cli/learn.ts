import { loadConfig } from "../config/load-config.ts";
import { configFile } from "../config/paths.ts";
import { applySections, sectionsOf, toToml } from "../learn/apply-suggestions.ts";
import { pastRuns } from "../learn/history.ts";
import { MIN_RUNS, suggest, type Suggestion } from "../learn/suggest.ts";
import { messageOf } from "../text/message-of.ts";
import { plural } from "../text/plural.ts";
import { notice, print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { since, SINCE_FLAG } from "./since-flag.ts";
import type { CommandSpec } from "./spec.ts";

export const spec: CommandSpec = {
  name: "learn",
  summary: "Suggest settings, measured by replaying your archived runs",
  usage: ["[--since AGE] [--apply]"],
  flags: { since: SINCE_FLAG, apply: { help: "Write the suggestions into your configuration" } },
  notes: "The output is TOML to paste. Nothing is run, and nothing leaves the machine.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const flags = parseFlags(spec, [...leading, ...args]);
  const config = await loadConfig(process.cwd());
  for (const warning of config.warnings) await notice(warning);
  const groups = await pastRuns(since(flags));
  const counts = [...groups.values()].map(({ length }) => length);
  const archived = plural(counts.reduce((sum, count) => sum + count, 0), "archived run");
  if (!counts.some((count) => count >= MIN_RUNS)) {
    await print(`# too few runs to learn from: ${archived}, and it takes ${MIN_RUNS} of one command\n`);
    return 0;
  }

  const suggestions: Suggestion[] = [];
  for (const [name, runs] of groups) suggestions.push(...await suggest(name, runs, config));
  if (suggestions.length === 0) {
    await print(`# nothing to suggest from ${archived}\n`);
    return 0;
  }
  const sections = sectionsOf(suggestions);
  const blocks = Object.keys(sections).map((name) =>
    suggestions.filter(({ command }) => command === name).map(explain).join("") + toToml({ [name]: sections[name] })
  );
  await print(blocks.join("\n"));
  try {
    if (flags.has("apply")) applySections(configFile(), sections);
  } catch (error) {
    throw new Error(`${configFile()} was left alone: ${messageOf(error).split("\n")[0]}`);
  }
  await print(`\n# ${flags.has("apply") ? "written to" : "--apply writes this to"} ${configFile()}\n`);
  return 0;
}

function explain({ reason, runs, tokensBefore, tokensAfter }: Suggestion): string {
  const saved = tokensBefore - tokensAfter;
  const effect = saved >= 0 ? `saves ${saved} (${Math.round(100 * saved / tokensBefore)}%)` : `costs ${-saved} more`;
  return `# ${reason}: ${tokensBefore} → ${tokensAfter} tokens in ${plural(runs, "replayed run")}, ${effect}\n`;
}
