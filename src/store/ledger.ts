import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Amount } from "../tokens/meter.ts";
import type { Entrance } from "./runs.ts";
import { writeState } from "./state-folders.ts";

export const LEDGER_VERSION = 1;
export const LEDGER_FILE = "stats.jsonl";

/** One run or MCP call. It names no argument, since those hold secrets. */
export interface RunEntry {
  kind: Entrance;
  /** The run's id in the archive. */
  id?: string;
  /** The program's name. For an MCP call, `<server>:<tool>`. */
  command: string;
  adapters: string[];
  tags: string[];
  ok: boolean;
  /** What the command printed, and what cartoon did. */
  raw: Amount;
  shown: Amount;
}

/** A later look at a run's raw log. */
export interface ReadEntry {
  kind: "read";
  id: string;
  shown: Amount;
}

/** Adds a line to the ledger. One write in append mode keeps lines whole among many writers. */
export function appendLedger(entry: RunEntry | ReadEntry): void {
  const line = `${JSON.stringify({ version: LEDGER_VERSION, at: Date.now(), ...entry })}\n`;
  writeState(({ path }) => appendFileSync(join(path, LEDGER_FILE), line, { mode: 0o600 }));
}
