import { closeSync, mkdirSync, openSync, readFileSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../config/settings.ts";
import type { Stream } from "../lines/types.ts";
import { codeOf } from "../text/message-of.ts";
import { privateFolder } from "./private-files.ts";
import { archiveBytes, LEAST_SHARE, prune, sizeOf } from "./prune.ts";
import {
  ARCHIVE_VERSION,
  copyLinkPath,
  highestNumber,
  logPath,
  type RunMeta,
  type StoredRun,
  storedRun,
  writeMeta,
} from "./runs.ts";
import { makeOwnFolderIn, type StateFolder, writeState } from "./state-folders.ts";
import { trimRun } from "./trim-run.ts";
import { writeAll, writeAtomically } from "./write-file.ts";

export type RunDescription = Pick<RunMeta, "entrance" | "command" | "name" | "cwd" | "tags">;

/** A run that is being written to the archive. */
export class ArchivedRun implements StoredRun {
  readonly id: string;
  readonly folder: string;
  readonly meta: RunMeta;
  /** Open for appending and reading. */
  readonly logs: Record<Stream, number>;
  readonly #place: StateFolder;
  readonly #config: Config;
  #bytesUntilCheck: number;
  /** The size that it may keep, once it has turned out too large for the archive. */
  #allowed: number | undefined;
  #copy: string | undefined;

  /** Throws where no place can be written. */
  static create(description: RunDescription, config: Config): ArchivedRun {
    return writeState((place) => new ArchivedRun(place, description, config));
  }

  private constructor(place: StateFolder, description: RunDescription, config: Config) {
    ({ id: this.id, folder: this.folder } = allocate(place));
    this.#place = place;
    this.#config = config;
    this.#bytesUntilCheck = archiveBytes(config) * LEAST_SHARE;
    this.meta = { version: ARCHIVE_VERSION, ...description, started: Date.now(), pid: process.pid };
    const open = (stream: Stream) => openSync(logPath(this, stream), "a+", 0o600);
    try {
      writeMeta(this, this.meta);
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

  /** Adds output, and keeps the archive within its size meanwhile. */
  append(stream: Stream, bytes: Buffer): void {
    writeAll(this.logs[stream], bytes);
    this.#bytesUntilCheck -= bytes.length;
    if (this.#bytesUntilCheck > 0) return;
    this.#allowed ??= prune(this.#place, this, this.#config);
    if (this.#allowed === undefined) {
      this.#bytesUntilCheck = archiveBytes(this.#config) * LEAST_SHARE;
      return;
    }
    // Half of its room stays free, so that the tail is not moved again for every write.
    this.meta.gaps = trimRun(this, this.#allowed / 2, this.meta.gaps);
    writeMeta(this, this.meta);
    this.#bytesUntilCheck = this.#allowed - sizeOf(this);
  }

  /** The path at which `close` will leave a copy of the logs, under a folder that the agent may read. */
  planCopy(readable: string): string {
    this.#copy ??= join(makeOwnFolderIn(readable), `${this.id}.log`);
    return this.#copy;
  }

  /** Records the ending, and brings the archive back within its limits. The copy is for output that was `reduced`. */
  close(ending: Pick<RunMeta, "exit" | "signal" | "adapters">, reduced: boolean): void {
    Object.values(this.logs).forEach(closeSync);
    const allowed = prune(this.#place, this, this.#config);
    const gaps = allowed === undefined ? this.meta.gaps : trimRun(this, allowed, this.meta.gaps);
    writeMeta(this, { ...this.meta, ms: Date.now() - this.meta.started, ...ending, gaps });
    if (!this.#copy || !reduced) return;
    symlinkSync(this.#copy, copyLinkPath(this));
    writeAtomically(
      this.#copy,
      Buffer.concat([logPath(this, "stdout"), logPath(this, "stderr")].map((log) => readFileSync(log))),
    );
  }
}

/**
 * Makes the next run's folder, without a lock. The highest number is never forgotten, so a number that is still the
 * highest once its folder stands cannot have been used before.
 */
function allocate(place: StateFolder): StoredRun {
  privateFolder(place.path, "runs");
  for (let highest = highestNumber(place);;) {
    const number = highest + 1;
    const run = storedRun(place, number);
    let made = true;
    try {
      mkdirSync(run.folder, 0o700);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      made = false;
    }
    highest = Math.max(number, highestNumber(place));
    if (made && highest === number) return run;
    if (made) rmdirSync(run.folder);
  }
}
