import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "./write-file.ts";

/** Writes a private file, and removes those beside it that are older than `keptMs`. Returns its path. */
export function writeShortLived(folder: string, name: string, text: string, keptMs: number): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const old of readdirSync(folder).map((name) => join(folder, name))) {
    const written = statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (written < Date.now() - keptMs) rmSync(old, { force: true });
  }
  writeAtomically(join(folder, name), text);
  return join(folder, name);
}
