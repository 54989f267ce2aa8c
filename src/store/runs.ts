import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isCount, isText, listOf, optional, recordOf, tableOf } from "../formats/shape.ts";
import type { Stream } from "../lines/types.ts";
import { isAlive } from "./is-alive.ts";
import { readStored } from "./read-stored.ts";
import { type StateFolder, stateFolders } from "./state-folders.ts";

export const ARCHIVE_VERSION = 1;

/** How the output reached cartoon. */
export type Entrance = "run" | "ingest" | "hook" | "mcp";

/** Where a log that was too large lost its middle. */
export interface Gap {
  /** The line of the file that marks it. */
  marker: number;
  /** The number, in the whole output, of the line after the marker. */
  resumes: number;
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
  gaps: optional(tableOf(recordOf({ marker: isCount, resumes: isCount }))),
});

export interface StoredRun {
  id: string;
  folder: string;
}

export type ListedRun = StoredRun & { meta: RunMeta };

/** The numbers of the runs in a place, newest first. The Rust cartoon's folders have other names. */
export function runNumbers({ path }: StateFolder): number[] {
  return readdirSync(join(path, "runs")).filter((name) => /^[1-9]\d{0,11}$/.test(name)).map(Number).sort((a, b) =>
    b - a
  );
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

/** Undefined where the file is missing or damaged. */
export function readMeta({ folder }: StoredRun): RunMeta | undefined {
  return readStored(join(folder, "meta.json"), isMeta);
}

export function isRunning({ ms, pid }: RunMeta): boolean {
  return ms === undefined && isAlive(pid);
}

function numbersIn(place: StateFolder): number[] {
  try {
    return runNumbers(place);
  } catch {
    return [];
  }
}

/** Every archived run that can be read, newest first. Each is read only when it is reached. */
export function* listRuns(): Generator<ListedRun> {
  const places = stateFolders().map(function* (place) {
    for (const number of numbersIn(place)) {
      const run = storedRun(place, number);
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
  const place = stateFolders().find((place) => place.idPrefix === idPrefix);
  const numbers = place ? numbersIn(place) : [];
  if (numbers.includes(Number(digits))) return storedRun(place!, Number(digits));
  if (Number(digits) < numbers[0]) {
    throw new Error(`run ${id} was pruned; keep_runs and max_archive_mb set how much is kept`);
  }
  throw new Error(`there is no run ${id}; cartoon logs lists them`);
}
