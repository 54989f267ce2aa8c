import { renameSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../collections.ts";
import { sleep } from "../runtime/sleep.ts";
import { codeOf } from "../text/message-of.ts";
import { LEDGER_FILE, type LedgerEntry, ledgerLine } from "./ledger.ts";
import { ledgerFiles, readLedgerFile, sumCounters } from "./read-ledger.ts";
import { writeAtomically } from "./write-file.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Time for a writer that opened the file before it was renamed to finish. */
const WRITERS_MS = 500;

/** The most lines of a rolled file. Beyond it, times get coarser, and in the end tags and names are given up. */
const MAX_TOTALS = 4000;

/**
 * Renames the full ledger file and replaces each rolled file by its totals. It needs no lock: each step is atomic,
 * and totals of totals are the same totals.
 */
export async function rollLedger(folder: string): Promise<void> {
  try {
    renameSync(join(folder, LEDGER_FILE), join(folder, `stats.${Date.now()}-${process.pid}.jsonl`));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return;
    throw error;
  }
  const rolled = ledgerFiles(folder).filter((path) => !path.endsWith(LEDGER_FILE));
  await sleep(WRITERS_MS);
  const now = Date.now();
  for (const path of rolled) {
    const steps: ((entry: LedgerEntry) => LedgerEntry)[] = [
      (entry) => atStartOf(entry, now - entry.at < DAY ? MINUTE : now - entry.at < 8 * DAY ? HOUR : DAY),
      (entry) => atStartOf(entry, now - entry.at < DAY ? HOUR : now - entry.at < 35 * DAY ? DAY : 30 * DAY),
      (entry) => ({ ...entry, tags: [] }),
      (entry) => ({ ...entry, command: "other" }),
    ];
    let entries = readLedgerFile(path);
    // Older files get a smaller share, so that their number cannot outgrow the limit.
    const share = MAX_TOTALS / (rolled.length - rolled.indexOf(path));
    for (const step of steps) if (entries.length > share) entries = totals(entries.map(step));
    writeAtomically(path, entries.map(ledgerLine).join(""));
  }
}

function atStartOf(entry: LedgerEntry, period: number): LedgerEntry {
  const local = entry.at - new Date(entry.at).getTimezoneOffset() * MINUTE;
  return { ...entry, at: entry.at - local % period };
}

function totals(entries: readonly LedgerEntry[]): LedgerEntry[] {
  const groups = groupBy(
    entries,
    ({ at, kind, command, adapters, tags }) => JSON.stringify([at, kind, command, adapters, tags]),
  );
  return [...groups.values()].map((group) => ({ ...group[0], ...sumCounters(group) }));
}
