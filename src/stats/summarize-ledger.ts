import { groupBy } from "../collections.ts";
import type { LedgerEntry } from "../store/ledger.ts";
import { sumCounters } from "../store/read-ledger.ts";
import { percent } from "./draw.ts";

const MINUTE_MS = 60_000;

/** What a set of runs saved. */
export interface Savings {
  runs: number;
  /** What the agent would have been shown without cartoon, and what it was shown. */
  tokens_in: number;
  tokens_out: number;
  /** What it read from raw logs afterwards. */
  tokens_reread: number;
  /** `tokens_in` less the other two. It can be negative. */
  tokens_saved: number;
  /** Runs whose raw log was opened. */
  reopened: number;
}

export interface Summary extends Savings {
  saved_percent: number;
  /** All that the commands printed, also beyond what an agent would have shown. */
  tokens_raw: number;
  chars_kept_out: number;
  lines_kept_out: number;
  /** Runs whose tokens are an estimate. */
  estimated_runs: number;
  by_adapter: ({ adapter: string } & Savings)[];
  by_command: ({ command: string } & Savings)[];
  by_day: ({ day: string } & Savings)[];
}

function savingsOf(entries: readonly Partial<LedgerEntry>[]): Savings {
  const { runs, tokensIn, tokensOut, tokensRead, reopened } = sumCounters(entries);
  const tokens_saved = tokensIn - tokensOut - tokensRead;
  return { runs, tokens_in: tokensIn, tokens_out: tokensOut, tokens_reread: tokensRead, tokens_saved, reopened };
}

export function summarizeLedger(entries: readonly LedgerEntry[]): Summary {
  // No time zone splits a quarter of an hour, so a date is worked out once for each.
  const days = new Map<number, string>();
  function dayOf({ at }: LedgerEntry): string {
    const quarter = Math.floor(at / (15 * MINUTE_MS));
    if (!days.has(quarter)) {
      days.set(quarter, new Date(at - new Date(at).getTimezoneOffset() * MINUTE_MS).toJSON()?.slice(0, 10));
    }
    return days.get(quarter)!;
  }
  const by = (key: (entry: LedgerEntry) => string) =>
    [...groupBy(entries, key)].map(([name, group]) => ({ name, savings: savingsOf(group) }))
      .sort((a, b) => b.savings.tokens_saved - a.savings.tokens_saved);

  const total = sumCounters(entries);
  const savings = savingsOf([total]);
  return {
    ...savings,
    saved_percent: percent(savings.tokens_saved, savings.tokens_in),
    tokens_raw: total.tokensRaw,
    chars_kept_out: total.charsIn - total.charsOut,
    lines_kept_out: total.linesIn - total.linesOut,
    estimated_runs: total.estimated,
    by_adapter: by(({ adapters, kind }) => adapters.join("+") || (kind === "mcp" ? "mcp" : "none"))
      .map(({ name, savings }) => ({ adapter: name, ...savings })),
    by_command: by(({ command }) => command).map(({ name, savings }) => ({ command: name, ...savings })),
    by_day: by(dayOf).sort((a, b) => a.name < b.name ? -1 : 1).map(({ name, savings }) => ({ day: name, ...savings })),
  };
}
