import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isCount, isText, listOf, optional, recordOf, tableOf } from "../formats/shape.ts";
import type { Stream } from "../lines/types.ts";
import { readStored } from "./read-stored.ts";
import { type StateFolder, stateFolders } from "./state-folders.ts";
import { isAlive, writeAtomically } from "./write-file.ts";

export const ARCHIVE_VERSION = 1;

/** The folder, beside the runs, for the commands that an agent has left running and will ask about later. */
export const UNFINISHED_CALLS = "unfinished";

/** How the output reached cartoon. */
export type Entrance = "run" | "ingest" | "hook" | "mcp";

/** Where a log that was too large lost its middle. */
export interface Gap {
  /** The line of the file that marks it. */
  marker: number;
  /** The number, in the whole output, of the line after the marker. */
  resumes: number;
  /** Where the marker stands in the file, and how much is gone. Without this, the gap cannot be widened. */
  bytes?: { start: number; end: number; lost: number };
}

/** A run's `meta.json`. */
export interface RunMeta {
  version: number;
  entrance: Entrance;
  command: string;
  /** The program's name, as in the ledger. */
  name: string;
  cwd: string;
  tags: string[];
  /** Milliseconds since 1970. */
  started: number;
  pid: number;
  /** Absent while it runs, and for good if cartoon was killed. */
  ms?: number;
  exit?: number;
  signal?: string;
  /** It is the output so far of a command that went on. */
  goesOn?: boolean;
  /** The adapters that read it. Absent where the output passed unread. */
  adapters?: string[];
  gaps?: Partial<Record<Stream, Gap>>;
}

const isMeta = recordOf({
  version: isCount,
  entrance: isText,
  command: isText,
  name: isText,
  cwd: isText,
  tags: listOf(isText),
  started: (value) => isCount(value) && !Number.isNaN(new Date(value as number).getTime()),
  pid: isCount,
  ms: optional(Number.isInteger),
  exit: optional((value) => value === null || Number.isInteger(value)),
  signal: optional(isText),
  adapters: optional(listOf(isText)),
  gaps: optional(tableOf(recordOf({
    marker: isCount,
    resumes: isCount,
    bytes: optional(recordOf({ start: isCount, end: isCount, lost: isCount })),
  }))),
});

export interface StoredRun {
  id: string;
  folder: string;
}

export type ListedRun = StoredRun & { meta: RunMeta };

/** The numbers of the runs in a place, newest first. The Rust cartoon's folders have other names. */
function runNumbers({ path }: StateFolder): number[] {
  try {
    const names = readdirSync(join(path, "runs")).filter((name) => /^[1-9]\d{0,11}$/.test(name));
    return names.map(Number).sort((a, b) => b - a);
  } catch {
    return [];
  }
}

/** The runs in a place, newest first. */
export function runsIn(place: StateFolder): StoredRun[] {
  return runNumbers(place).map((number) => storedRun(place, number));
}

/** Holds the highest number that a place had when it was last cleared. */
export function clearedPath({ path }: StateFolder): string {
  return join(path, "runs.cleared");
}

/** The highest number that has been given out in a place, or in any that shares its ids. */
export function highestNumber(place: StateFolder): number {
  const places = place.idPrefix ? stateFolders().filter(({ idPrefix }) => idPrefix) : [place];
  const highest = (
    place: StateFolder,
  ) => [runNumbers(place)[0] ?? 0, readStored<number>(clearedPath(place), isCount) ?? 0];
  return Math.max(0, ...places.flatMap(highest));
}

export function storedRun({ path, idPrefix }: StateFolder, number: number): StoredRun {
  return { id: idPrefix + number, folder: join(path, "runs", String(number)) };
}

export function logPath({ folder }: StoredRun, stream: Stream): string {
  return join(folder, `${stream}.log`);
}

export function reportPath({ folder }: StoredRun): string {
  return join(folder, "report.json");
}

/** A link to the copy of the logs that an agent can read with its file tool, if there is one. */
export function copyLinkPath({ folder }: StoredRun): string {
  return join(folder, "copy");
}

/** Undefined where the file is missing or damaged. */
export function readMeta({ folder }: StoredRun): RunMeta | undefined {
  return readStored(join(folder, "meta.json"), isMeta);
}

export function writeMeta({ folder }: StoredRun, meta: RunMeta): void {
  writeAtomically(join(folder, "meta.json"), JSON.stringify(meta));
}

export function isRunning({ ms, pid }: RunMeta): boolean {
  return ms === undefined && isAlive(pid);
}

/** Every archived run that can be read, newest first. Each is read only when it is reached. */
export function* listRuns(): Generator<ListedRun> {
  const places = stateFolders().map(function* (place) {
    for (const run of runsIn(place)) {
      const meta = readMeta(run);
      if (meta) yield { ...run, meta };
    }
  });
  yield* places.length === 1
    ? places[0]
    : places.flatMap((runs) => [...runs]).sort((a, b) => b.meta.started - a.meta.started);
}

/** The run with this id. Throws an error that says whether it was pruned or never was. */
export function findRun(id: string): StoredRun {
  const [, idPrefix, digits] = /^(t?)([1-9]\d*)$/.exec(id) ?? [];
  const places = stateFolders().filter((place) => place.idPrefix === idPrefix);
  const run = places.flatMap(runsIn).find((run) => run.id === id);
  if (run) return run;
  if (places.some((place) => Number(digits) <= highestNumber(place))) {
    throw new Error(`run ${id} was pruned or cleared; keep_runs and max_archive_mb set how much is kept`);
  }
  throw new Error(`there is no run ${id}; cartoon logs lists them`);
}
