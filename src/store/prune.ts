import { rmSync, statSync } from "node:fs";
import type { Config } from "../config/types.ts";
import { isRunning, logPath, readMeta, reportPath, runNumbers, type StoredRun, storedRun } from "./runs.ts";
import type { StateFolder } from "./state-folders.ts";

/** A folder without `meta.json` that is younger than this belongs to a run that is just starting. */
const STARTING_MS = 60_000;

/**
 * Removes the oldest runs until the archive is within its limits. A run that would take more than half of it by
 * pushing others out has to shrink instead: the result is then the size that it may keep.
 */
export function prune(place: StateFolder, current: StoredRun, { keepRuns, maxArchiveMb }: Config): number | undefined {
  const limit = maxArchiveMb * 2 ** 20;
  const runs = runNumbers(place).map((number) => storedRun(place, number));
  const others = runs.filter(({ id }) => id !== current.id);
  const sizes = others.slice(0, keepRuns - 1).map(sizeOf);
  const room = limit - sizes.reduce((sum, size) => sum + size, 0);
  const size = sizeOf(current);
  const allowed = size > Math.max(room, limit / 2) ? Math.max(room / 2, limit / 50) : undefined;

  let total = allowed === undefined ? size : 0;
  others.forEach((run, index) => {
    total += sizes[index] ?? Infinity;
    if (total > limit && run !== runs[0] && !isInUse(run)) remove(run);
  });
  return allowed;
}

/** A run that is out of reach, as after `sudo cartoon`, must not stop the pruning of the others. */
function remove({ folder }: StoredRun): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch { /* It stays. */ }
}

function sizeOf(run: StoredRun): number {
  const size = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  try {
    return size(logPath(run, "stdout")) + size(logPath(run, "stderr")) + size(reportPath(run));
  } catch {
    return 0;
  }
}

function isInUse(run: StoredRun): boolean {
  const meta = readMeta(run);
  if (meta) return isRunning(meta);
  return Date.now() - (statSync(run.folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < STARTING_MS;
}
