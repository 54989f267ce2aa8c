import { appendTo } from "../collections.ts";
import { scriptOf } from "../config/resolve-settings.ts";
import type { Settings } from "../config/settings.ts";
import { reduce } from "../reduce.ts";
import { type Plan, planCommand } from "../shell/plan.ts";
import { logChunks } from "../store/read-log.ts";
import { tokensRead } from "../store/record-read.ts";
import { type ListedRun, listRuns } from "../store/runs.ts";
import { countTokens } from "../tokens/count-tokens.ts";

/** An archived run that can be replayed. */
export interface PastRun extends ListedRun {
  command: Plan;
  output: string;
  /** The tokens that were later read from its raw log. */
  reread: number;
}

/** The finished runs of commands since a time, by the name that their `[command.<name>]` section would have. */
export async function pastRuns(since: number): Promise<Map<string, PastRun[]>> {
  const groups = new Map<string, PastRun[]>();
  for (const run of listRuns()) {
    const { entrance, started, exit, gaps, name, command: text } = run.meta;
    if (!["run", "hook"].includes(entrance) || started < since || exit === undefined || gaps) continue;
    const command = await planCommand(text);
    const call = command.calls.find(([program]) => program === name);
    if (!call || command.reduced) continue;
    const output = Buffer.concat([...logChunks(run, "stdout"), ...logChunks(run, "stderr")]).toString();
    appendTo(groups, sectionName(call), { ...run, command, output, reread: tokensRead(run) });
  }
  return groups;
}

/** A script goes by its own name, and a task by its runner's and its own: `deploy.py`, `npm run e2e`. */
function sectionName(call: readonly string[]): string {
  const [program, first = "", second = ""] = call;
  const isWord = (word: string) => /^[a-z][\w:-]*$/i.test(word);
  if (scriptOf(call)) return scriptOf(call)!;
  if (!/^(?:npm|pnpm|yarn|bun|deno|make|just|cargo|go|git|docker|kubectl)$/.test(program) || !isWord(first)) {
    return program;
  }
  return /^(?:run|task)$/.test(first) && isWord(second) ? `${program} ${first} ${second}` : `${program} ${first}`;
}

/** What a run would have shown under these settings. */
export async function replay({ output, meta, id }: PastRun, settings: Settings): Promise<string> {
  const pointer = `cartoon logs ${id}`;
  return (await reduce({
    ...settings,
    text: output,
    command: meta.command,
    exitCode: meta.exit,
    root: meta.cwd,
    pointer,
  })).text;
}

/** The tokens of all these runs under these settings. */
export async function replayedTokens(runs: readonly PastRun[], settings: Settings): Promise<number> {
  let tokens = 0;
  for (const run of runs) tokens += countTokens(await replay(run, settings), settings.tokenizer);
  return tokens;
}
