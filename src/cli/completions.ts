import { bashScript } from "./completions/bash.ts";
import { fishScript } from "./completions/fish.ts";
import { flattenCommands } from "./completions/flatten-commands.ts";
import { zshScript } from "./completions/zsh.ts";
import { print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

const SHELLS = {
  bash: { script: bashScript, summary: 'For ~/.bashrc: eval "$(cartoon completions bash)"' },
  zsh: { script: zshScript, summary: 'For ~/.zshrc, after compinit: eval "$(cartoon completions zsh)"' },
  fish: { script: fishScript, summary: "For config.fish: cartoon completions fish | source" },
};

export const spec: CommandSpec = {
  name: "completions",
  summary: "Print the completions for bash, zsh or fish",
  usage: Object.keys(SHELLS),
  subcommands: Object.entries(SHELLS).map(([shell, { summary }]) => {
    return { name: `completions ${shell}`, summary, usage: [""] };
  }),
};

export async function run(args: string[], leading: string[], rootSpec: () => Promise<CommandSpec>): Promise<number> {
  const { operands } = parseFlags(spec, [...leading, ...args]);
  const shell = Object.entries(SHELLS).find(([name]) => name === operands.join(" "))?.[1];
  if (!shell) throw new UsageError(`completions takes one of ${Object.keys(SHELLS).join(", ")}`);
  await print(shell.script(flattenCommands(await rootSpec())));
  return 0;
}
