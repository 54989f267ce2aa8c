import { resolveSettings } from "../config/resolve-settings.ts";
import type { Config, Level, Settings } from "../config/settings.ts";
import { dropPatterns } from "./drop-patterns.ts";
import { type PastRun, replayedTokens, shownBy } from "./history.ts";

/** Fewer runs of a command say too little about it. */
export const MIN_RUNS = 3;

/** A change is suggested where it saves this share of the tokens, and this many a run. */
const MIN_SHARE = 0.25;
const MIN_TOKENS = 100;

/** `drop` rules are preferred where they save this share of what the aggressive level would. */
const MIN_DROP_SHARE = 0.9;

/** What these print is the answer that was asked for, in any format. */
const FETCHERS = /^(?:curl|wget|https?|xh|jq|yq|gh|aws|gcloud|az|psql|mysql|sqlite3)$/;

/** JSON anywhere in an output, also behind a progress meter. */
const HOLDS_JSON =
  /(?:^|[\r\n]|\d {0,3})(?:\[\s{0,40})?\{\s{0,40}"[^"\n]{1,200}"\s?:|^\[\s{0,40}["[\d-][^\]\n]{0,200},/;

/** A change to one `[command.<name>]` section, with its effect on the archived runs. */
export interface Suggestion {
  command: string;
  reason: string;
  runs: number;
  tokensBefore: number;
  tokensAfter: number;
  keys: { level?: Level; drop?: string[] };
}

type Change = Pick<Suggestion, "reason" | "keys" | "tokensAfter">;

/** What one command's runs suggest. */
export async function suggest(name: string, runs: readonly PastRun[], config: Config): Promise<Suggestion[]> {
  const [{ command }] = runs;
  if (runs.length < MIN_RUNS || runs.some((run) => run.command.viewer || run.command.interactive)) return [];
  const settings = resolveSettings(config, command, {});
  const tokens = await replayedTokens(runs, settings);
  const suggestions: Suggestion[] = [];
  const add = (tokensBefore: number, { reason, keys, tokensAfter }: Change) =>
    suggestions.push({ command: name, reason, runs: runs.length, tokensBefore, tokensAfter, keys });
  const gains = (before: number, after: number) =>
    before - after >= Math.max(before * MIN_SHARE, runs.length * MIN_TOKENS);

  const reopened = runs.filter(({ reread }) => reread > 0).length;
  if (reopened * 2 < runs.length) {
    const change = await lossyChange(runs, settings, tokens);
    if (change && gains(tokens, change.tokensAfter)) add(tokens, change);
  } else if (settings.level !== "safe" || settings.drop.length > 0) {
    const paid = runs.reduce((sum, { reread }) => sum + reread, tokens);
    const tokensAfter = await replayedTokens(runs, { ...settings, level: "safe", drop: [] });
    const reason = `its raw log was reopened in ${reopened} of ${runs.length} runs, each time at the cost of a turn`;
    add(paid, { reason, tokensAfter, keys: { level: "safe", ...settings.drop.length > 0 && { drop: [] } } });
  }
  return suggestions;
}

/** `drop` rules, which lose only what they name, unless the aggressive level saves far more. */
async function lossyChange(runs: readonly PastRun[], settings: Settings, tokens: number): Promise<Change | undefined> {
  if (settings.level !== "safe" || runs.some(printsData)) return undefined;
  const aggressive: Settings = { ...settings, level: "aggressive" };
  const tier = { reason: "the aggressive tier suits its output", tokensAfter: await replayedTokens(runs, aggressive) };

  const patterns = dropPatterns(await Promise.all(runs.map((run) => shownBy(run, settings))));
  const drop = [...settings.drop, ...patterns.map((pattern) => new RegExp(pattern))];
  const dropped = patterns.length > 0 ? await replayedTokens(runs, { ...settings, drop }) : tokens;
  if (tokens - dropped < (tokens - tier.tokensAfter) * MIN_DROP_SHARE) {
    return { ...tier, keys: { level: "aggressive" } };
  }
  const sources = drop.map(({ source, ignoreCase }) => ignoreCase ? `(?i)${source}` : source);
  return { reason: "most of its output is the same few kinds of line", tokensAfter: dropped, keys: { drop: sources } };
}

/** Every value of data counts, however alike its lines look. */
function printsData({ command, output }: PastRun): boolean {
  return FETCHERS.test(command.name) || HOLDS_JSON.test(output);
}
