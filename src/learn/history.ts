import type { AdapterEntry } from "../../adapters/types.ts";
import { appendTo } from "../collections.ts";
import { sectionName } from "../config/resolve-settings.ts";
import type { Settings } from "../config/settings.ts";
import { replay } from "../pipeline/replay.ts";
import type { AdapterFile } from "../route/user/file.ts";
import { loadUserAdapters } from "../route/user/find.ts";
import { type Plan, planCommand } from "../shell/plan.ts";
import { logChunks } from "../store/read-log.ts";
import { tokensRead } from "../store/record-read.ts";
import { type ListedRun, listRuns } from "../store/runs.ts";
import { countTokens } from "../tokens/count-tokens.ts";

/** An archived run that can be replayed. */
export interface PastRun extends ListedRun {
  command: Plan;
  output: string;
  userAdapters: AdapterEntry[];
  /** The tokens that were later read from its raw log. */
  reread: number;
}

/** The finished runs of commands since a time, by the name that their `[command.<name>]` section would have. */
export async function pastRuns(since: number): Promise<Map<string, PastRun[]>> {
  const groups = new Map<string, PastRun[]>();
  const adapterFiles = new Map<string, AdapterFile[]>();
  for (const run of listRuns()) {
    const { entrance, started, exit, gaps, name, cwd, command: text } = run.meta;
    if (!["run", "hook"].includes(entrance) || started < since || exit === undefined || gaps) continue;
    const command = await planCommand(text);
    const call = command.calls.find(([program]) => program === name);
    if (!call || command.reduced) continue;
    const output = Buffer.concat([...logChunks(run, "stdout"), ...logChunks(run, "stderr")]).toString();
    const userAdapters = await loadUserAdapters(cwd, command, [], adapterFiles);
    appendTo(groups, sectionName(call), { ...run, command, output, userAdapters, reread: tokensRead(run) });
  }
  return groups;
}

/** What a run would have shown under these settings. */
export async function shownBy(
  { command, output, userAdapters, meta, id }: PastRun,
  settings: Settings,
): Promise<string> {
  const run = { plan: command, output, exit: meta.exit, root: meta.cwd, userAdapters, pointer: `cartoon logs ${id}` };
  return (await replay(run, settings)).text;
}

/** The tokens of all these runs under these settings. */
export async function replayedTokens(runs: readonly PastRun[], settings: Settings): Promise<number> {
  let tokens = 0;
  for (const run of runs) tokens += countTokens(await shownBy(run, settings), settings.tokenizer);
  return tokens;
}
