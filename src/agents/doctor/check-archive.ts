import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../config/paths.ts";
import { messageOf } from "../../text/message-of.ts";

/** Why the archive cannot be written, if it cannot. */
export function checkArchive(): string | undefined {
  const runs = join(stateFolder(), "runs");
  try {
    mkdirSync(runs, { recursive: true, mode: 0o700 });
    const trial = mkdtempSync(join(runs, "trial-"));
    try {
      writeFileSync(join(trial, "stdout.log"), "trial");
    } finally {
      rmSync(trial, { recursive: true });
    }
  } catch (error) {
    return `the archive in ${stateFolder()} is not writable (${messageOf(error)}); raw logs go to the temporary folder`;
  }
}
