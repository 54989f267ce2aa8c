import { readdirSync, renameSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Replaces a file in one step, so that no reader and no crash sees half of it. */
export function writeAtomically(path: string, data: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.${process.pid}.cartoon-tmp`;
  try {
    writeFileSync(draft, data, { mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writeAll(fd: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(fd, bytes, written);
}

/** Removes what `writeAtomically` left beside a file when it was killed: copies that may hold secrets. */
export function removeDrafts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    const [, file, pid] = /^(.*)\.(\d{1,9})\.cartoon-tmp$/s.exec(name) ?? [];
    if (file === basename(path) && !isAlive(Number(pid))) rmSync(join(dirname(path), name), { force: true });
  }
}

/** Whether a process of this user has that id. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
