import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { sleep } from "../runtime/sleep.ts";
import { codeOf } from "../text/message-of.ts";
import { ageOf } from "./private-files.ts";

/** No holder needs longer, so an older lock names a process id that has been used again. */
const ABANDONED_MS = 60_000;
/** A lock that names nobody is from a full disk, or from a holder that was killed before it could write. */
const UNSIGNED_MS = 2000;
const RETRY_MS = 5;

/** Runs a step while no other process runs one for the same path. A holder that was killed is passed over. */
export async function withLock<T>(path: string, step: () => T | Promise<T>): Promise<T> {
  const lock = `${path}.lock`;
  while (!take(lock)) {
    // Breaking a lock takes a lock too, or a slow waiter could remove the one that a fast waiter has just taken.
    if (isAbandoned(lock)) await withLock(lock, () => isAbandoned(lock) && rmSync(lock, { force: true }));
    else await sleep(RETRY_MS);
  }
  try {
    return await step();
  } finally {
    rmSync(lock, { force: true });
  }
}

function take(lock: string): boolean {
  try {
    closeSync(openSync(lock, "wx", 0o600));
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
  try {
    writeFileSync(lock, String(process.pid));
  } catch { /* A full disk has room for the name alone, which is lock enough. */ }
  return true;
}

function isAbandoned(lock: string): boolean {
  try {
    const holder = Number(readFileSync(lock, "utf8"));
    if (!(holder > 0)) return ageOf(lock) > UNSIGNED_MS;
    process.kill(holder, 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return true;
  }
  return ageOf(lock) > ABANDONED_MS;
}
