import { closeSync, mkdirSync, openSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../config/types.ts";
import type { Stream } from "../lines/types.ts";
import { codeOf } from "../text/message-of.ts";
import { prune } from "./prune.ts";
import { ARCHIVE_VERSION, logPath, type RunMeta, runNumbers, type StoredRun, storedRun } from "./runs.ts";
import { type StateFolder, writeState } from "./state-folders.ts";
import { writeAtomically } from "./write-file.ts";

export type RunDescription = Pick<RunMeta, "entrance" | "command" | "name" | "cwd" | "tags">;

/** A run that is being written to the archive. */
export class ArchivedRun implements StoredRun {
  readonly id: string;
  readonly folder: string;
  readonly meta: RunMeta;
  /** Open for appending and reading. */
  readonly logs: Record<Stream, number>;
  readonly #place: StateFolder;

  /** Throws where no place can be written. */
  static create(description: RunDescription): ArchivedRun {
    return writeState((place) => new ArchivedRun(place, description));
  }

  private constructor(place: StateFolder, description: RunDescription) {
    ({ id: this.id, folder: this.folder } = allocate(place));
    this.#place = place;
    this.meta = { version: ARCHIVE_VERSION, ...description, started: Date.now(), pid: process.pid };
    const open = (stream: Stream) => openSync(logPath(this, stream), "a+", 0o600);
    try {
      writeFileSync(join(this.folder, "meta.json"), JSON.stringify(this.meta), { mode: 0o600 });
      this.logs = { stdout: open("stdout"), stderr: open("stderr") };
    } catch (error) {
      // On a full disk, empty runs would pile up and later push the real ones out.
      rmSync(this.folder, { recursive: true, force: true });
      throw error;
    }
  }

  /** The command that shows this run's raw log. */
  get pointer(): string {
    return `cartoon logs ${this.id}`;
  }

  /** Records the ending, and brings the archive back within its limits. `newlines` are those of each whole log. */
  async close(
    ending: Pick<RunMeta, "exit" | "signal" | "adapters">,
    newlines: Record<Stream, number>,
    config: Config,
  ): Promise<void> {
    Object.values(this.logs).forEach(closeSync);
    const maxBytes = prune(this.#place, this, config);
    const gaps = maxBytes === undefined ? undefined : (await import("./trim-run.ts")).trimRun(this, newlines, maxBytes);
    const meta: RunMeta = { ...this.meta, ms: Date.now() - this.meta.started, ...ending, gaps };
    writeAtomically(join(this.folder, "meta.json"), JSON.stringify(meta));
  }
}

/**
 * Makes the next run's folder, without a lock. The highest folder is never pruned, so a number that is still the
 * highest once its folder stands cannot have been used before.
 */
function allocate(place: StateFolder): StoredRun {
  mkdirSync(join(place.path, "runs"), { recursive: true, mode: 0o700 });
  for (let highest = runNumbers(place)[0] ?? 0;;) {
    const number = highest + 1;
    const run = storedRun(place, number);
    let made = true;
    try {
      mkdirSync(run.folder, 0o700);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      made = false;
    }
    highest = Math.max(number, runNumbers(place)[0] ?? 0);
    if (made && highest === number) return run;
    if (made) rmdirSync(run.folder);
  }
}
