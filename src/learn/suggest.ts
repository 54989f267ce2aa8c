import { judgeScript } from "../agents/wrap/judge-script.ts";
import { commandConfig, resolveSettings } from "../config/resolve-settings.ts";
import type { Level, Settings } from "../config/settings.ts";
import type { Config } from "../config/types.ts";
import { countTokens } from "../tokens/count-tokens.ts";
import { dropPatterns } from "./drop-patterns.ts";
import { type PastRun, replay, replayedTokens } from "./history.ts";

/** Fewer runs of a command say too little about it. */
export const MIN_RUNS = 3;

/** A change is suggested where it saves this share of the tokens, and this many a run. */
const MIN_SHARE = 0.25;
const MIN_TOKENS = 100;

/** A change to one `[command.<name>]` section, with its effect on the archived runs. */
export interface Suggestion {
  command: string;
  reason: string;
  runs: number;
  tokensBefore: number;
  tokensAfter: number;
  keys: { level?: Level; drop?: string[]; wrap?: true };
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

  let best = tokens;
  const reopened = runs.filter(({ reread }) => reread > 0).length;
  if (reopened * 2 < runs.length) {
    const change = await lossyChange(runs, settings, tokens);
    if (change && gains(tokens, change.tokensAfter)) {
      add(tokens, change);
      best = change.tokensAfter;
    }
  } else if (settings.level !== "safe" || settings.drop.length > 0) {
    const paid = runs.reduce((sum, { reread }) => sum + reread, tokens);
    const tokensAfter = await replayedTokens(runs, { ...settings, level: "safe", drop: [] });
    best = tokensAfter;
    const reason = `its raw log was reopened in ${reopened} of ${runs.length} runs, each time at the cost of a turn`;
    add(paid, { reason, tokensAfter, keys: { level: "safe", ...settings.drop.length > 0 && { drop: [] } } });
  }

  const raw = runs.reduce((sum, { output }) => sum + countTokens(output, settings.tokenizer), 0);
  if (gains(raw, best) && isWorthWrapping(name, runs, config)) {
    add(raw, { reason: "agents' shells do not wrap it yet", tokensAfter: best, keys: { wrap: true } });
  }
  return suggestions;
}

/** `drop` rules, which lose only what they name, unless the aggressive tier saves far more. */
async function lossyChange(runs: readonly PastRun[], settings: Settings, tokens: number): Promise<Change | undefined> {
  if (settings.level !== "safe") return undefined;
  const aggressive: Settings = { ...settings, level: "aggressive" };
  const tier = { reason: "the aggressive tier suits its output", tokensAfter: await replayedTokens(runs, aggressive) };

  const patterns = dropPatterns(await Promise.all(runs.map((run) => replay(run, settings))));
  const drop = [...settings.drop, ...patterns.map((pattern) => new RegExp(pattern))];
  const dropped = patterns.length > 0 ? await replayedTokens(runs, { ...settings, drop }) : tokens;
  if (tokens - dropped < (tokens - tier.tokensAfter) * 0.9) return { ...tier, keys: { level: "aggressive" } };
  const sources = drop.map(({ source, ignoreCase }) => ignoreCase ? `(?i)${source}` : source);
  return { reason: "most of its output is the same few kinds of line", tokensAfter: dropped, keys: { drop: sources } };
}

/** A script or task that the shell functions would wrap if, and only if, the setting named it. */
function isWorthWrapping(name: string, runs: readonly PastRun[], config: Config): boolean {
  const [{ command }] = runs;
  const infrastructure = /^(?:git|docker|kubectl|helm|terraform|aws|gcloud|az|ssh|curl|gh)\b/.test(name);
  if (infrastructure || commandConfig(config, command).wrap !== undefined) return false;
  const wrapping = { ...config, commands: new Map(config.commands).set(name, { wrap: true }) };
  return judgeScript(command.text, config) === "other" &&
    judgeScript(command.text, wrapping) === "dev";
}
