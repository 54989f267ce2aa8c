import { readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isAlive } from "./is-alive.ts";

/** Removes what `writeAtomically` left beside a file when it was killed: copies that may hold secrets. */
export function removeDrafts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    const [, file, pid] = /^(.*)\.(\d{1,9})\.cartoon-tmp$/s.exec(name) ?? [];
    if (file === basename(path) && !isAlive(Number(pid))) rmSync(join(dirname(path), name), { force: true });
  }
}
