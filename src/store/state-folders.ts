import { lstatSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stateFolder } from "../config/paths.ts";

/** A place for the archive and the ledger. */
export interface StateFolder {
  path: string;
  /** What its run ids start with, so that the two places never share one. */
  idPrefix: "" | "t";
}

function temporary(): StateFolder {
  return { path: join(tmpdir(), `cartoon-${process.getuid?.() ?? "user"}`), idPrefix: "t" };
}

/** Anybody can make a folder of that name in a shared place, so it counts only if it is ours alone. */
function isPrivate(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const uid = process.getuid?.();
    return Boolean(stats?.isDirectory() && (uid === undefined || (stats.uid === uid && (stats.mode & 0o077) === 0)));
  } catch {
    // `su` passes on another user's $TMPDIR.
    return false;
  }
}

/** The places that may hold state: the usual one, and the one for when home is read-only. */
export function stateFolders(): StateFolder[] {
  const fallback = temporary();
  return [{ path: stateFolder(), idPrefix: "" }, ...isPrivate(fallback.path) ? [fallback] : []];
}

/** Writes state in the usual place, or else in a private folder under `$TMPDIR`. Throws the first place's error. */
export function writeState<T>(write: (folder: StateFolder) => T): T {
  try {
    const path = stateFolder();
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return write({ path, idPrefix: "" });
  } catch (error) {
    try {
      const fallback = temporary();
      mkdirSync(fallback.path, { recursive: true, mode: 0o700 });
      if (isPrivate(fallback.path)) return write(fallback);
    } catch { /* The usual place is the one to mend. */ }
    throw error;
  }
}
