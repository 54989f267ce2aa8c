import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

/** Makes a folder that only the user can enter, and returns its path. */
export function privateFolder(...parts: string[]): string {
  const path = join(...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Removes a folder's files that have not been written for so long. */
export function removeOlder(folder: string, ms: number): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (ageOf(path) > ms) rmSync(path, { force: true });
  }
}

/** The milliseconds since a file was written; NaN where there is none. */
export function ageOf(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN);
}
