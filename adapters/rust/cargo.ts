import type { Host, Line, Reader, ReaderState } from "../types.ts";
import { BuildReader, isProgress } from "./build-reader.ts";
import { LibtestReader } from "./libtest-reader.ts";
import { NextestReader } from "./nextest-reader.ts";

/** After so many lines of something else, cargo is done or has started a program. */
const MAX_UNKNOWN_LINES = 20;

export function createReader(host: Host): Reader {
  return new CargoReader(host);
}

/** A build, then the tests that it made. One reader holds all three, since nextest passes libtest's lines on. */
class CargoReader implements Reader {
  state: ReaderState = "idle";
  readonly #build: BuildReader;
  readonly #libtest: LibtestReader;
  readonly #nextest: NextestReader;
  readonly #readers: Reader[];

  #unknownLines = MAX_UNKNOWN_LINES;

  constructor(host: Host) {
    this.#build = new BuildReader(host);
    this.#libtest = new LibtestReader(host);
    this.#nextest = new NextestReader(host);
    this.#readers = [this.#nextest, this.#libtest, this.#build];
  }

  read(line: Line): boolean {
    if (this.state === "running" && this.#libtest.readPass(line.text)) return true;
    const recording = this.#readers.find(({ state }) => state === "record");
    let claimed = recording?.read(line) ?? false;
    if (!claimed && recording?.state !== "record") claimed = this.#offer(line);
    this.#unknownLines = claimed || isProgress(line.text) ? 0 : this.#unknownLines + 1;
    const isAwake = this.#unknownLines < MAX_UNKNOWN_LINES || this.#libtest.isOpen || this.#nextest.isOpen;
    this.state = this.#readers.some(({ state }) => state === "record") ? "record" : isAwake ? "running" : "idle";
    return claimed;
  }

  finish(): void {
    for (const reader of this.#readers.toReversed()) reader.finish();
  }

  #offer(line: Line): boolean {
    const claimant = this.#readers.find((reader) => reader.read(line));
    if (claimant === this.#build) {
      // Every call of cargo starts with a build, so the tests before it were a run of their own.
      this.#libtest.endRun();
    } else if (claimant) this.#build.noteNextStep();
    return claimant !== undefined;
  }
}
