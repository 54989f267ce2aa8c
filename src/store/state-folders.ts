import { lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stateFolder } from "../config/paths.ts";
import { privateFolder } from "./private-files.ts";

/** A place for the archive and the ledger. */
export interface StateFolder {
  path: string;
  /** What its run ids start with. Temporary places count their runs together. */
  idPrefix: "" | "t";
}

const USER = process.getuid?.() ?? "user";

/** cartoon's folder in a place that others can write to as well. */
export function ownFolderIn(parent: string): string {
  return join(parent, `cartoon-${USER}`);
}

/** Where Claude Code may keep its temporary files. In its sandbox, that folder is a command's `$TMPDIR`. */
export function claudeTemporaryFolders(): string[] {
  const parents = [process.env.CLAUDE_CODE_TMPDIR || tmpdir(), ...process.platform === "darwin" ? ["/tmp"] : []];
  return parents.map((parent) => parent.endsWith(`/claude-${USER}`) ? parent : join(parent, `claude-${USER}`));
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

/** Makes cartoon's folder in a shared place. Throws where it cannot, or where somebody else has. */
export function makeOwnFolderIn(parent: string): string {
  const path = privateFolder(ownFolderIn(parent));
  if (!isPrivate(path)) throw new Error(`${path} is not private`);
  return path;
}

/** The places that may hold state: the usual one, and those of runs that found the home read-only. */
export function stateFolders(): StateFolder[] {
  const claudes = claudeTemporaryFolders();
  // From inside Claude Code's sandbox, the user's own temporary folder is the one above.
  const parents = [tmpdir(), ...claudes, ...claudes.map((folder) => join(folder, ".."))];
  const temporary = [...new Set(parents.map(ownFolderIn))].filter(isPrivate);
  return [{ path: stateFolder(), idPrefix: "" }, ...temporary.map((path) => ({ path, idPrefix: "t" as const }))];
}

/** Writes state in the usual place, or else in a private folder under `$TMPDIR`. Throws the first place's error. */
export function writeState<T>(write: (folder: StateFolder) => T): T {
  try {
    return write({ path: privateFolder(stateFolder()), idPrefix: "" });
  } catch (error) {
    try {
      return write({ path: makeOwnFolderIn(tmpdir()), idPrefix: "t" });
    } catch { /* The usual place is the one to mend. */ }
    throw error;
  }
}
