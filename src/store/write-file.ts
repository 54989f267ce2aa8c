import { renameSync, rmSync, writeFileSync, writeSync } from "node:fs";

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
