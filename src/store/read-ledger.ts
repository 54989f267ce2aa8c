import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isCount, isText, listOf, optional, recordOf } from "../formats/shape.ts";
import { codeOf } from "../text/message-of.ts";
import { COUNTERS, type Counters, type LedgerEntry } from "./ledger.ts";
import { stateFolders } from "./state-folders.ts";
import { writeAtomically } from "./write-file.ts";

const LINE_START = '{"version":';

const isEntry = recordOf({
  version: isCount,
  at: isCount,
  command: isText,
  adapters: listOf(isText),
  tags: listOf(isText),
  ...Object.fromEntries(COUNTERS.map((name) => [name, optional((value) => typeof value === "number" && value >= 0)])),
});

/** Holds the time of the last reset. */
const RESET_FILE = "stats.reset";

/** The ledger's files in a state folder: the one being written, and the rolled ones, oldest first. */
export function ledgerFiles(folder: string): string[] {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => /^stats(?:\.[\d-]+)?\.jsonl$/.test(name))
    : [];
  return names.sort().map((name) => join(folder, name));
}

/** The entries of one file. Damaged lines, and those of other programs, are passed over. */
export function readLedgerFile(path: string): LedgerEntry[] {
  const entries: LedgerEntry[] = [];
  for (const line of readIfPresent(path).split("\n")) {
    // A torn line has no line ending, so the next entry stands behind it.
    for (const part of line.includes(LINE_START, 1) ? line.split(/(?=\{"version":)/) : [line]) {
      try {
        const entry = part && JSON.parse(part);
        if (isEntry(entry)) entries.push(entry);
      } catch { /* Torn. */ }
    }
  }
  return entries;
}

function ledgerFolders(): string[] {
  return stateFolders().map(({ path }) => path).filter((path) => ledgerFiles(path).length > 0);
}

/** All entries since the last reset. */
export function readLedger(): LedgerEntry[] {
  return ledgerFolders().flatMap((path) => {
    // A read of a run from before the reset would count against a saving that is no longer there.
    const reset = Number(readIfPresent(join(path, RESET_FILE))) || 0;
    return ledgerFiles(path).flatMap(readLedgerFile).filter(({ at, runs }) => runs || at >= reset);
  });
}

export function resetLedger(): void {
  for (const path of ledgerFolders()) {
    for (const file of ledgerFiles(path)) rmSync(file, { force: true });
    writeAtomically(join(path, RESET_FILE), String(Date.now()));
  }
}

export function sumCounters(entries: readonly Partial<Counters>[]): Counters {
  const total = {} as Counters;
  for (const name of COUNTERS) total[name] = entries.reduce((sum, entry) => sum + (entry[name] ?? 0), 0);
  return total;
}

function readIfPresent(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "";
    throw error;
  }
}
