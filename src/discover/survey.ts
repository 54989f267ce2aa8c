// Adds up what a history's calls cost, and what they would have cost with cartoon.
import { groupBy } from "../collections.ts";
import { planCommand } from "../shell/plan.ts";
import { percent } from "../stats/draw.ts";
import { countTokens } from "../tokens/count-tokens.ts";
import { History, type HistoryOptions, type PastCall } from "./read-history.ts";
import { CallReplayer, type ReplayedCall } from "./replay-call.ts";
import { Sample } from "./sample.ts";

/** Replaying is slow beside reading, so a history that costs more than this is sampled. A cost is in characters. */
const REPLAY_BUDGET = 14_000_000;

/** What a call costs beside its text, and the most that one is charged. */
const CALL_COST = 500;
const MOST_COST = 500_000;

/** A long output that was saved to a file is read this many times as fast as a short one. */
const SAVED_SPEEDUP = 8;

/** Output of this many tokens is worth an adapter. */
const LARGE_TOKENS = 500;
const MAX_CANDIDATES = 10;

const FOOTER = /(?:^|\n|\\n)raw_log: cartoon logs t?\d/;

export interface SurveyOptions extends HistoryOptions {
  /** Replay every call, however many there are. */
  exact?: boolean;
  /** Name a program with its script or task. */
  arguments?: boolean;
  /** Pick one call to show: of this program, or of any where it is empty. */
  example?: string;
  onReplay?(done: number, all: number): Promise<void>;
}

export interface Savings {
  calls: number;
  tokens_read: number;
  /** It can be negative. */
  tokens_saved: number;
  saved_percent: number;
}

export interface Example {
  agent: string;
  command: string;
  tokens_before: number;
  tokens_after: number;
  before: string;
  after: string;
}

export interface Survey extends Savings {
  /** The tokens were worked out from a sample of this many calls. */
  estimated_from?: number;
  by_kind: ({ kind: string } & Savings)[];
  by_program: ({ program: string } & Savings)[];
  repeated_runs: number;
  cut_by_client: number;
  replayed_in_part: number;
  not_replayed: number;
  already_reduced: { calls: number; tokens_read: number };
  adapter_candidates: { program: string; calls: number; tokens_left: number }[];
  skipped: History["skipped"];
  looked_in: { agent: string; folder: string; transcripts: number }[];
  example?: Example;
}

/** Weighted sums over replayed calls. */
interface Sums {
  calls: number;
  chars: number;
  before: number;
  after: number;
}

/** The calls that fall into the same row of every table. */
interface Group extends Sums {
  kind: string;
  program: string;
  inPart: boolean;
  isCandidate: boolean;
}

/** Reads the user's transcripts and replays their shell calls. It runs nothing and writes nothing. */
export async function survey(options: SurveyOptions): Promise<Survey> {
  const history = new History(options);
  const tally = new Tally(options);
  const sample = new Sample<PastCall>(REPLAY_BUDGET);
  const reducedSample = new Sample<string>(REPLAY_BUDGET);
  const all = { calls: 0, chars: 0, repeated: 0, cut: 0, unreplayed: 0, reduced: 0, reducedTokens: 0 };

  await history.forEachCall(async (call) => {
    if (await isAlreadyReduced(call)) {
      all.reduced++;
      if (options.exact) all.reducedTokens += countTokens(call.frame + call.shown);
      else reducedSample.add(call.frame + call.shown, costOf(call), call.hash);
      return;
    }
    all.calls++;
    all.chars += call.frame.length + call.shown.length;
    all.repeated += Number(call.repeated);
    all.cut += Number(call.cut ?? false);
    all.unreplayed += Number(call.output === undefined);
    if (options.exact) await tally.add(call, 1);
    else sample.add(call, costOf(call), call.hash);
  });
  const drawn = sample.draw();
  for (const [index, { item, weight }] of drawn.entries()) {
    await tally.add(item, weight);
    await options.onReplay?.(index + 1, drawn.length);
  }
  for (const { item, weight } of reducedSample.draw()) all.reducedTokens += weight * countTokens(item);

  const groups = tally.scaledTo(all);
  const candidates = rowsBy(groups.filter(({ isCandidate }) => isCandidate), "program");
  return {
    ...savingsOf(groups),
    ...!options.exact && drawn.length < all.calls && { estimated_from: drawn.length },
    by_kind: rowsBy(groups, "kind").map(({ name, ...savings }) => ({ kind: name, ...savings })),
    by_program: rowsBy(groups, "program").map(({ name, ...savings }) => ({ program: name, ...savings })),
    repeated_runs: all.repeated,
    cut_by_client: all.cut,
    replayed_in_part: savingsOf(groups.filter(({ inPart }) => inPart)).calls,
    not_replayed: all.unreplayed,
    already_reduced: { calls: all.reduced, tokens_read: Math.round(all.reducedTokens) },
    adapter_candidates: candidates
      .map(({ name, calls, tokens_read, tokens_saved }) => ({
        program: name,
        calls,
        tokens_left: tokens_read - tokens_saved,
      }))
      .sort((a, b) => b.tokens_left - a.tokens_left).slice(0, MAX_CANDIDATES),
    skipped: history.skipped,
    looked_in: history.places.map(({ agent, folder, files }) => ({ agent, folder, transcripts: files.length })),
    ...tally.example && { example: tally.example },
  };
}

/** The agent typed `cartoon`, or wiring left its footer. A file that is shown may hold such a line too. */
async function isAlreadyReduced({ command, shown }: PastCall): Promise<boolean> {
  const hasFooter = shown.includes("raw_log: ") && FOOTER.test(shown);
  if (!hasFooter && !command.includes("toon ")) return false;
  const { reduced, segments } = await planCommand(command);
  return reduced || (hasFooter && segments.some(({ kind }) => kind !== "view" && kind !== "quiet"));
}

function costOf({ frame, shown, output = "" }: PastCall): number {
  const chars = typeof output === "string" ? output.length : output.bytes / SAVED_SPEEDUP;
  return Math.min(MOST_COST, CALL_COST + Math.max(chars, frame.length + shown.length));
}

/** Replays calls, and keeps only their sums and the best example. */
class Tally {
  example: Example | undefined;
  readonly #options: SurveyOptions;
  readonly #replayer = new CallReplayer();
  readonly #groups = new Map<string, Group>();

  constructor(options: SurveyOptions) {
    this.#options = options;
  }

  async add(call: PastCall, weight: number): Promise<void> {
    const replayed = await this.#replayer.replay(call);
    const before = countTokens(replayed.before);
    const after = replayed.after === replayed.before ? before : countTokens(replayed.after);
    const { kind, inPart } = replayed;
    const program = this.#options.arguments ? replayed.section : replayed.program;
    const isCandidate = replayed.unrecognised && after >= LARGE_TOKENS;
    const key = [kind, inPart, isCandidate, program].join();
    const group = this.#groups.get(key) ??
      { kind, program, inPart, isCandidate, calls: 0, chars: 0, before: 0, after: 0 };
    this.#groups.set(key, group);
    group.calls += weight;
    group.chars += weight * replayed.before.length;
    group.before += weight * before;
    group.after += weight * after;
    this.#considerExample(call, replayed, before, after);
  }

  /** The groups, adjusted so that a sample's calls and characters add up to those that were counted. */
  scaledTo(all: Pick<Sums, "calls" | "chars">): Group[] {
    const groups = [...this.#groups.values()];
    const { calls, chars } = sum(groups);
    const [callScale, textScale] = [all.calls / calls, all.chars / chars || 1];
    return groups.map((group) => ({
      ...group,
      calls: group.calls * callScale,
      before: group.before * textScale,
      after: group.after * textScale,
    }));
  }

  /** The example is the call that saves most, and among equals the largest. */
  #considerExample({ agent, command }: PastCall, replayed: ReplayedCall, before: number, after: number): void {
    const { program, section } = replayed;
    if (!["", program, section].includes(this.#options.example!)) return;
    if (this.example) {
      const { tokens_before: bestBefore, tokens_after: bestAfter } = this.example;
      const extraSaved = before - after - (bestBefore - bestAfter);
      if (extraSaved < 0 || (extraSaved === 0 && before <= bestBefore)) return;
    }
    const texts = { before: replayed.before, after: replayed.after };
    this.example = { agent, command, tokens_before: before, tokens_after: after, ...texts };
  }
}

function sum(groups: readonly Group[]): Sums {
  const total = (key: keyof Sums) => groups.reduce((total, group) => total + group[key], 0);
  return { calls: total("calls"), chars: total("chars"), before: total("before"), after: total("after") };
}

function savingsOf(groups: readonly Group[]): Savings {
  const { calls, before, after } = sum(groups);
  return {
    calls: Math.round(calls),
    tokens_read: Math.round(before),
    tokens_saved: Math.round(before) - Math.round(after),
    saved_percent: percent(before - after, before),
  };
}

/** A table's rows, with the most tokens read first. */
function rowsBy(groups: readonly Group[], column: "kind" | "program"): ({ name: string } & Savings)[] {
  return [...groupBy(groups, (group) => group[column])].map(([name, members]) => ({ name, ...savingsOf(members) }))
    .sort((a, b) => b.tokens_read - a.tokens_read);
}
