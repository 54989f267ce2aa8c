import { programName } from "../../command/unwrap.ts";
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

/** One command that the shell only splits at spaces, which spares loading the parser. */
const PLAIN_WORDS = /^(?!time )[\w./-]+(?: [\w ./:=@,+-]*)?$/;

/** What kind of shell string a finished command was. */
export async function judgeScript(script: string, config: WrapConfig): Promise<Verdict> {
  const pipelines = PLAIN_WORDS.test(script) && !/sh /.test(script)
    ? [[script.split(" ").filter(Boolean)]]
    : expand(script, (await import("../../command/parse-pipelines.ts")).parsePipelines);
  if (pipelines.some((stages) => stages.length !== 1)) return "piped";
  const rules = wrapRules(config, script);
  const printing = pipelines.map(([words]) => words).filter((words) => words.length > 0 && !QUIET.has(words[0]));
  return printing.length > 0 && printing.every((words) => wrappedHead(rules, words)) ? "dev" : "other";
}

/** A script's pipelines, with those of `bash -c '…'` in its place. */
function expand(script: string, parse: (script: string) => string[][][]): string[][][] {
  return parse(script).flatMap((stages) => {
    const [program = "", flag = "", inner] = stages[0] ?? [];
    const isShell = /^(?:ba|z|da)?sh$/.test(programName(program)) && /^-[a-z]*c$/.test(flag);
    return stages.length === 1 && isShell && inner !== undefined ? expand(inner, parse) : [stages];
  });
}
