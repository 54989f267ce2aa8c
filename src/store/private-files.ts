import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "./write-file.ts";

/** Makes a folder that only the user can enter, and returns its path. */
export function privateFolder(...parts: string[]): string {
  const path = join(...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Writes a file into a private folder, and removes those beside it that are older than `keptMs`. Returns its path. */
export function writePrivate(path: string, data: string | Uint8Array, keptMs?: number): string {
  const folder = privateFolder(dirname(path));
  if (keptMs !== undefined) {
    for (const name of readdirSync(folder)) {
      if (ageOf(join(folder, name)) > keptMs) rmSync(join(folder, name), { force: true });
    }
  }
  writeAtomically(path, data);
  return path;
}

/** The milliseconds since a file was written; NaN where there is none. */
export function ageOf(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN);
}
