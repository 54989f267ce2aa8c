import { resolve } from "node:path";
import { INSTRUCTIONS, instructionsEdit } from "../agents/install/instructions.ts";
import { applyEdit, revertEdit } from "../agents/settings/apply-edit.ts";
import { print } from "./output.ts";
import type { CommandSpec } from "./spec.ts";
import { parseSubcommand } from "./subcommand.ts";

const flags = { copilot: { help: "In .github/copilot-instructions.md instead of AGENTS.md" } };

export const spec: CommandSpec = {
  name: "instructions",
  summary: "Tell an agent that has no safe hook, such as Cursor, to use cartoon",
  usage: ["install|uninstall [--copilot]", "print"],
  subcommands: [
    { name: "instructions install", summary: "Add a marked block to AGENTS.md", usage: ["[--copilot]"], flags },
    { name: "instructions uninstall", summary: "Take the block out again", usage: ["[--copilot]"], flags },
    { name: "instructions print", summary: "Print the block", usage: [""] },
  ],
  notes: "The agent then types `cartoon pytest`, and its permission rules are matched against that. Never allow " +
    "`cartoon *`, which would allow any command.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const [action, flags] = parseSubcommand(spec, args, leading);
  const edit = instructionsEdit(resolve(flags.has("copilot") ? ".github/copilot-instructions.md" : "AGENTS.md"));
  if (action === "print") await print(INSTRUCTIONS);
  else if (action === "uninstall") {
    await print(`${revertEdit(edit) ? "Removed from" : "Not installed in"} ${edit.path}\n`);
  } else await print(`${applyEdit(edit) ? "Installed" : "Already installed"} in ${edit.path}\n${spec.notes}\n`);
  return 0;
}
