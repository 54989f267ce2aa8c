import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { appendLedger } from "./append-ledger.ts";
import { readMeta, type StoredRun } from "./runs.ts";

/** A line for each read of the run's raw log, with its tokens. */
function readsPath({ folder }: StoredRun): string {
  return join(folder, "reads");
}

/** Books a read of a raw log against what its run saved. */
export async function recordRead(run: StoredRun, tokens: number): Promise<void> {
  const meta = readMeta(run);
  if (!meta) return;
  const { started: at, entrance: kind, name: command, adapters = [], tags } = meta;
  await appendLedger({
    at,
    kind,
    command,
    adapters,
    tags,
    reopened: Number(!existsSync(readsPath(run))),
    tokensRead: tokens,
  });
  appendFileSync(readsPath(run), `${tokens}\n`, { mode: 0o600 });
}

/** The tokens that were read from a run's raw log. */
export function tokensRead(run: StoredRun): number {
  const lines = existsSync(readsPath(run)) ? readFileSync(readsPath(run), "utf8").split("\n") : [];
  return lines.reduce((sum, line) => sum + (Number(line) || 0), 0);
}
