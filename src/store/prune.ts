import { readlinkSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Config } from "../config/settings.ts";
import { ageOf } from "./private-files.ts";
import {
  clearedPath,
  copyLinkPath,
  highestNumber,
  isRunning,
  logPath,
  readMeta,
  reportPath,
  runsIn,
  type StoredRun,
  UNFINISHED_CALLS,
  writeMeta,
} from "./runs.ts";
import { ownFolderIn, type StateFolder, stateFolders } from "./state-folders.ts";
import { trimRun } from "./trim-run.ts";
import { writeAtomically } from "./write-file.ts";

/** A folder without `meta.json` that is younger than this belongs to a run that is just starting. */
const STARTING_MS = 60_000;

/** A run may always keep this share of the archive. A growing run is checked each time it has grown by as much. */
export const LEAST_SHARE = 1 / 50;

export function archiveBytes({ maxArchiveMb }: Config): number {
  return maxArchiveMb * 2 ** 20;
}

/**
 * Removes the oldest runs until the archive is within its limits. A run that would take more than half of it by
 * pushing others out has to shrink instead: the result is then the size that it may keep.
 */
export function prune(place: StateFolder, current: StoredRun, config: Config): number | undefined {
  const limit = archiveBytes(config);
  const runs = runsIn(place);
  const others = runs.filter(({ id }) => id !== current.id);
  const kept = others.slice(0, config.keepRuns - 1);
  const size = sizeOf(current);
  let sizes = kept.map(sizeOf);
  let allowed: number | undefined;
  if (size + sum(sizes) > limit) {
    sizes = kept.map((run, index) => sizes[index] > limit / 2 ? shrink(run, limit / 4) : sizes[index]);
    const room = limit - sum(sizes);
    const evictable = limit - sum(sizes.filter((_, index) => isInUse(kept[index])));
    if (size > Math.max(room, evictable / 2)) allowed = Math.max(room / 2, limit * LEAST_SHARE);
  }

  let total = allowed === undefined ? size : 0;
  others.forEach((run, index) => {
    total += sizes[index] ?? Infinity;
    // The next id is counted from the newest run.
    if (total > limit && run !== runs[0] && !isInUse(run)) remove(run);
  });
  return allowed;
}

/** Removes every run that is not still going, and returns how many went and how many stay. */
export function clearRuns(): { removed: number; left: number } {
  const counts = { removed: 0, left: 0 };
  for (const place of stateFolders()) {
    const runs = runsIn(place);
    try {
      rmSync(join(place.path, UNFINISHED_CALLS), { recursive: true, force: true });
      if (runs.length > 0) writeAtomically(clearedPath(place), String(highestNumber(place)));
    } catch { /* The place is read-only, or full, and then ids may be used again. */ }
    for (const run of runs) counts[!isInUse(run) && remove(run) ? "removed" : "left"]++;
  }
  return counts;
}

function sum(sizes: number[]): number {
  return sizes.reduce((total, size) => total + size, 0);
}

/** Trims a large run, which would otherwise push all before it out. Returns its size. */
function shrink(run: StoredRun, maxBytes: number): number {
  const meta = readMeta(run);
  try {
    if (meta && !isRunning(meta)) {
      removeCopy(run);
      writeMeta(run, { ...meta, gaps: trimRun(run, maxBytes, meta.gaps) });
    }
  } catch { /* It is removed in its turn. */ }
  return sizeOf(run);
}

/** A run that is out of reach, as after `sudo cartoon`, must not stop the pruning of the others. */
function remove(run: StoredRun): boolean {
  try {
    removeCopy(run);
    rmSync(run.folder, { recursive: true, force: true });
    return true;
  } catch {
    return false;
  }
}

function removeCopy(run: StoredRun): void {
  if (!statSync(copyLinkPath(run), { throwIfNoEntry: false })) return;
  const copy = readlinkSync(copyLinkPath(run));
  // A sandboxed command can write to a temporary archive, so the link may not name just any file.
  const isOurs = basename(copy) === `${run.id}.log` && dirname(copy) === ownFolderIn(dirname(dirname(copy)));
  if (isOurs) rmSync(copy, { force: true });
}

export function sizeOf(run: StoredRun): number {
  const files = [logPath(run, "stdout"), logPath(run, "stderr"), reportPath(run), copyLinkPath(run)];
  try {
    return sum(files.map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0));
  } catch {
    return 0;
  }
}

function isInUse(run: StoredRun): boolean {
  const meta = readMeta(run);
  if (meta) return isRunning(meta);
  return ageOf(run.folder) < STARTING_MS;
}
