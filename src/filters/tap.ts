import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, readSync, renameSync, rmSync, writeSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { sleep } from "../runtime/sleep.ts";
import type { TapPaths } from "../shell/filtered.ts";
import { codeOf } from "../text/message-of.ts";

const { O_RDONLY, O_WRONLY, O_RDWR, O_NONBLOCK } = constants;

const CHUNK_BYTES = 1 << 16;

/** Of a longer run, the filters' lines are all that the agent gets. */
const WHOLE_BYTES = 32 << 20;

/** How long the rest of a recognised run is waited for once `head` has its lines. */
const HEAD_PATIENCE_MS = 10_000;

/** A pipe that is not ready is tried again at once a few times, and then after longer and longer pauses. */
const EAGER_TRIES = 20;
const LONGEST_PAUSE_MS = 20;

/** A folder with the named pipes of one command line. */
export class TapFolder {
  readonly #folder = mkdtempSync(resolve(tmpdir(), "cartoon-"));
  readonly paths: TapPaths = {
    gate: join(this.#folder, "gate"),
    fromProducer: join(this.#folder, "from"),
    toFilters: join(this.#folder, "to"),
    fromFilters: join(this.#folder, "shown"),
  };

  /** Throws where no pipes can be made. */
  constructor() {
    try {
      makeFifos(Object.values(this.paths));
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** A server that the last program left behind may still hold its pipe, so the next one gets another. */
  renew(): void {
    const fresh = join(this.#folder, "fresh");
    try {
      makeFifos([fresh]);
      renameSync(fresh, this.paths.fromProducer);
    } catch { /* The old one will do. */ }
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

export interface TapOptions {
  /** The first filter is also the last, so the end of its output says that it has gone. */
  oneFilter: boolean;
  /** Takes what the filters print. */
  show(bytes: Buffer): Promise<void>;
  /** Whether the program should go on after the filters have left. */
  isWorthWaitingFor(output: Buffer): Promise<boolean>;
}

/** Passes a program's output on to its filters, and keeps it. Pipes are polled, since a waiting read cannot be ended. */
export class Tap {
  /** The pipe was closed on the program, so its status says nothing of its work. */
  cutOff = false;
  /** The filters have printed all that they will. */
  filtersEnded = false;
  readonly #unopened: Set<string>;
  readonly #options: TapOptions;
  readonly #done: Promise<unknown>;
  #chunks: Buffer[] | undefined = [];
  #length = 0;
  #stopping = false;

  constructor(paths: TapPaths, options: TapOptions) {
    this.#unopened = new Set(Object.values(paths));
    this.#options = options;
    this.#done = this.#relay(paths);
  }

  /** All that the program has printed, unless that is too much. */
  get output(): Buffer | undefined {
    return this.#chunks && Buffer.concat(this.#chunks);
  }

  /** Takes what is still in the pipes, once the pipeline has ended or its shell has died. */
  async stop(): Promise<void> {
    this.#stopping = true;
    // These stand in for a stage that never opened its end.
    const ends = [...this.#unopened].map((path) => openSync(path, O_RDWR | O_NONBLOCK));
    await this.#done;
    ends.forEach((fd) => closeSync(fd));
  }

  async #relay({ gate, fromProducer, toFilters, fromFilters }: TapPaths): Promise<void> {
    closeSync(await this.#open(gate, O_WRONLY));
    const producer = await this.#open(fromProducer, O_RDONLY);
    const filters = await this.#open(toFilters, O_WRONLY);
    const shown = await this.#open(fromFilters, O_RDONLY);
    await Promise.all([this.#feedFilters(producer, filters), this.#readFilters(shown)]);
  }

  /** Waits until the shell has opened the other end, and gives a descriptor that does not block. */
  async #open(path: string, access: number): Promise<number> {
    const waiting = await open(path, access);
    this.#unopened.delete(path);
    // A reader that has already left would make the second open fail.
    const reader = openSync(path, O_RDONLY | O_NONBLOCK);
    const fd = access === O_RDONLY ? reader : openSync(path, access | O_NONBLOCK);
    if (fd !== reader) closeSync(reader);
    await waiting.close();
    return fd;
  }

  async #readFilters(fd: number): Promise<void> {
    for (let bytes; (bytes = await this.#read(fd))?.length;) await this.#options.show(bytes!);
    closeSync(fd);
    this.filtersEnded = true;
  }

  async #feedFilters(producer: number, filters: number): Promise<void> {
    const haveLeft = () => this.#options.oneFilter && this.filtersEnded;
    let bytes: Buffer | undefined;
    do {
      bytes = await this.#readProducer(producer, haveLeft);
    } while (bytes?.length && await this.#write(filters, bytes));
    closeSync(filters);

    if (bytes?.length !== 0 && !this.#stopping) {
      const { output } = this;
      const isWanted = output !== undefined && await this.#options.isWorthWaitingFor(output);
      const deadline = Date.now() + HEAD_PATIENCE_MS;
      const givesUp = () => !isWanted || !this.#chunks || Date.now() > deadline;
      // A program that has just ended leaves a last chunk and then the end.
      for (let reads = 0; reads < 2 || !givesUp(); reads++) {
        bytes = await this.#readProducer(producer, givesUp);
        if (!bytes?.length) break;
      }
      this.cutOff = bytes?.length !== 0 && !this.#stopping;
    }
    closeSync(producer);
  }

  async #readProducer(fd: number, givesUp: () => boolean): Promise<Buffer | undefined> {
    const bytes = await this.#read(fd, givesUp);
    if (!bytes) return undefined;
    this.#length += bytes.length;
    if (this.#length > WHOLE_BYTES) this.#chunks = undefined;
    this.#chunks?.push(bytes);
    return bytes;
  }

  /** The next bytes. They are empty at the end, and undefined where there are none yet and waiting is over. */
  async #read(fd: number, givesUp = () => false): Promise<Buffer | undefined> {
    // A program that never pauses must not keep signals and timers waiting.
    await pause(0);
    for (let tries = 0;; await pause(tries++)) {
      try {
        return Buffer.from(scratch.subarray(0, readSync(fd, scratch)));
      } catch (error) {
        if (codeOf(error) !== "EAGAIN" || this.#stopping || givesUp()) return undefined;
      }
    }
  }

  /** False where the reader has gone. */
  async #write(fd: number, bytes: Buffer): Promise<boolean> {
    for (let at = 0, tries = 0; at < bytes.length;) {
      try {
        at += writeSync(fd, bytes, at);
        tries = 0;
      } catch (error) {
        if (codeOf(error) !== "EAGAIN" || this.#stopping) return false;
        await pause(tries++);
      }
    }
    return true;
  }
}

const scratch = Buffer.allocUnsafe(CHUNK_BYTES);

function makeFifos(paths: string[]): void {
  execFileSync("mkfifo", paths, { stdio: "ignore", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
}

function pause(tries: number): Promise<void> {
  if (tries < EAGER_TRIES) return new Promise((resolve) => setImmediate(resolve));
  return sleep(Math.min(1 + (tries - EAGER_TRIES) / 4, LONGEST_PAUSE_MS));
}
