import { existsSync } from "node:fs";
import { displayOptions } from "./display-options.ts";
import { statusOf } from "./exit.ts";
import { print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, HelpRequest } from "./spec.ts";
import { WRAP_SPEC } from "./wrap-spec.ts";

export const spec: CommandSpec = {
  name: "diff",
  summary: "List the failures that were fixed, are new and are still there",
  usage: ["", "<earlier id> <later id>"],
  notes:
    "Without ids it compares the newest report with the run before it. With anything else it runs the system's diff.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  if (args.length === 1 && ["--help", "-h"].includes(args[0])) throw new HelpRequest(spec);
  const options = displayOptions(parseFlags(WRAP_SPEC, leading));
  const namesRuns = args.length === 2 && args.every((arg) => /^t?\d+$/.test(arg)) &&
    !args.every((arg) => existsSync(arg));
  if (args.length > 0 && !namesRuns) {
    return statusOf(await (await import("./wrap.ts")).wrap(["diff", ...args], options));
  }

  const { diffRuns } = await import("../history/diff-runs.ts");
  await print(`${diffRuns(args, options.overrides?.format === "json")}\n`);
  return 0;
}
