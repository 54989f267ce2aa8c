import type { WrapConfig } from "./dev-commands.ts";
import { wrapRules } from "./wrap-rules.ts";
import { wrappedHead } from "./wrapped-head.ts";

/**
 * - `dev`: it runs dev-loop commands, and besides them only such as print next to nothing.
 * - `piped`: some of its output has been through a filter.
 */
export type Verdict = "dev" | "piped" | "other";

const QUIET = new Set(
  "cd pushd popd export unset set source . echo printf mkdir rm sleep true false : exit".split(" "),
);

/** What kind of command line these pipelines make, each given as the words of its stages. */
export function judgePipelines(pipelines: string[][][], config: WrapConfig): Verdict {
  if (pipelines.some((stages) => stages.length !== 1)) return "piped";
  const printing = pipelines.map(([words]) => words).filter((words) => words.length > 0 && !QUIET.has(words[0]));
  const rules = wrapRules(config, printing.flat().join(" "));
  return printing.length > 0 && printing.every((words) => wrappedHead(rules, words)) ? "dev" : "other";
}
