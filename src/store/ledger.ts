import type { Entrance } from "./runs.ts";

const LEDGER_VERSION = 1;
export const LEDGER_FILE = "stats.jsonl";

/** What the ledger adds up. A line leaves out those that are 0. */
export const COUNTERS = [
  "runs",
  "failed",
  /** Runs whose tokens were not counted exactly. */
  "estimated",
  /** All that the command printed. */
  "tokensRaw",
  /** What the reader would have been shown without cartoon, and was shown with it. Both end at the agent's limit. */
  "tokensIn",
  "tokensOut",
  "charsIn",
  "charsOut",
  "linesIn",
  "linesOut",
  /** Runs whose raw log was read later, and the tokens of those reads. */
  "reopened",
  "tokensRead",
] as const;

export type Counters = Record<typeof COUNTERS[number], number>;

/** A line of the ledger: one run, one read of a run's raw log, or the total of many. It holds no argument. */
export interface LedgerEntry extends Partial<Counters> {
  /** When the run started, in milliseconds since 1970. */
  at: number;
  kind: Entrance;
  /** The program's name. For an MCP call, `<server>:<tool>`. */
  command: string;
  adapters: string[];
  tags: string[];
}

export function ledgerLine(entry: LedgerEntry): string {
  return `${JSON.stringify({ version: LEDGER_VERSION, ...entry }, (_, value) => value === 0 ? undefined : value)}\n`;
}
