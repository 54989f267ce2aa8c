import { closeSync, fstatSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { LEDGER_FILE, type LedgerEntry, ledgerLine } from "./ledger.ts";
import { writeState } from "./state-folders.ts";

/** At this size the file is rolled into totals, which keeps the whole ledger under 20 MB. */
const ROLL_BYTES = 12 << 20;

/** Adds a line. One write in append mode keeps lines whole among many writers. */
export async function appendLedger(entry: LedgerEntry): Promise<void> {
  const fullFolder = writeState(({ path }) => {
    const fd = openSync(join(path, LEDGER_FILE), "a", 0o600);
    try {
      writeSync(fd, ledgerLine(entry));
      return fstatSync(fd).size > ROLL_BYTES ? path : undefined;
    } finally {
      closeSync(fd);
    }
  });
  if (fullFolder) await (await import("./roll-ledger.ts")).rollLedger(fullFolder);
}
