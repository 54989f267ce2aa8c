import type { Report } from "../report/types.ts";
import type { SessionOptions, Sink } from "../session/session.ts";
import type { FilteredPipeline, TapPaths } from "../shell/filtered.ts";
import { clip } from "../text/clip.ts";
import { plural, someOf } from "../text/plural.ts";
import { joinStreams } from "./join-streams.ts";
import { EXTRA_CHARS, judgeFilteredRun, reportsIn } from "./judge.ts";
import { Tap } from "./tap.ts";

const TICK_MS = 500;

/** A filter's lines wait this long for the end of the run, and then go out as they come. */
const HOLDING_MS = 2000;
const HOLDING_BYTES = 1 << 20;

/** When a run that goes on is first looked at for failures. Each later look is twice as far from the start. */
const FIRST_LOOK_MS = 6000;

/** The room for one note on a run that goes on, and for all of them. */
const NOTE_CHARS = 300;
const NOTES_CHARS = 700;
/** Two names of this length fit in one note. */
const NAME_CHARS = 125;

/** One run of a filtered pipeline, from its start to what is printed for it. */
export class TappedRun {
  readonly #pipeline: FilteredPipeline;
  readonly #options: SessionOptions;
  readonly #sink: Sink;
  readonly #tap: Tap;
  readonly #started = Date.now();
  readonly #timer = setInterval(() => {
    this.#ticking ??= this.#tick().finally(() => this.#ticking = undefined);
  }, TICK_MS);
  readonly #shown: Buffer[] = [];
  readonly #noted = new Set<string>();
  #ticking: Promise<void> | undefined;
  #shownBytes = 0;
  #shownSince = Infinity;
  #released = false;
  #isReported = false;
  #nextLookMs = FIRST_LOOK_MS;
  #notedChars = 0;

  /** `options` are those of the pipeline's program alone. */
  constructor(pipeline: FilteredPipeline, paths: TapPaths, options: SessionOptions, sink: Sink) {
    this.#pipeline = pipeline;
    this.#options = options;
    this.#sink = sink;
    this.#tap = new Tap(paths, {
      oneFilter: pipeline.filters.length === 1,
      show: (bytes) => this.#show(bytes),
      isWorthWaitingFor: (output) => reportsIn(output, options).then((reports) => reports.length > 0, () => false),
    });
  }

  /** Waits for the last of the output. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#tap.stop();
    await this.#ticking;
  }

  /** Adds what the pipe carried to the reports of the program's stderr. */
  async complete(reports: Report[], status: number | undefined): Promise<Report[]> {
    const output = reports.some(({ unfinished }) => unfinished) && this.#tap.output;
    const joined = output && joinStreams(reports, await reportsIn(output, this.#options, status));
    this.#isReported = Boolean(joined);
    return joined || reports;
  }

  /** Prints what the run comes to. Whatever goes wrong, the filters' lines arrive. */
  async print(status: number | undefined, showsExit: boolean): Promise<void> {
    const { output, cutOff } = this.#tap;
    const shown = Buffer.concat(this.#shown);
    const lines = this.#released ? Buffer.alloc(0) : shown;
    const run = output && this.#shownBytes <= HOLDING_BYTES && {
      output,
      filters: this.#pipeline.filters,
      shown,
      released: this.#released,
      isReported: this.#isReported,
      exit: cutOff ? undefined : status,
      showsExit,
      extraChars: EXTRA_CHARS - this.#notedChars,
    };
    await this.#sink.write("stdout", run ? await judgeFilteredRun(run, this.#options).catch(() => lines) : lines);
  }

  async #show(bytes: Buffer): Promise<void> {
    this.#shownSince = Math.min(this.#shownSince, Date.now());
    this.#shownBytes += bytes.length;
    if (this.#shownBytes > HOLDING_BYTES) await this.#release();
    else this.#shown.push(bytes);
    if (this.#released) await this.#sink.write("stdout", bytes);
  }

  async #release(): Promise<void> {
    if (this.#released) return;
    this.#released = true;
    await this.#sink.write("stdout", Buffer.concat(this.#shown));
  }

  async #tick(): Promise<void> {
    if (!this.#tap.filtersEnded && Date.now() - this.#shownSince >= HOLDING_MS) await this.#release();
    if (Date.now() - this.#started < this.#nextLookMs) return;
    this.#nextLookMs *= 2;
    await this.#noteProgress().catch(() => {});
  }

  /** A filter shows nothing of a run that hangs, so its new failures are named, and the first time its running test. */
  async #noteProgress(): Promise<void> {
    const { output } = this.#tap;
    if (!output || this.#notedChars + NOTE_CHARS > NOTES_CHARS) return;
    const reports = await reportsIn(output, this.#options);
    // Where progress is only dots, failures have a count and no names.
    const names = reports.flatMap(({ failures = [], seen }) =>
      failures.length === 0 && seen?.failed
        ? plural(seen.failed, "test")
        : failures.map(({ id, testFile, message }) => id || testFile || message)
    );
    const failures = [...new Set(names)].filter((name) => !this.#noted.has(name));
    const running = reports.at(-1)?.running;
    if (failures.length === 0 && (!running || this.#notedChars > 0)) return;
    for (const name of failures) this.#noted.add(name);
    const note = progressNote(running, failures);
    this.#notedChars += `cartoon: ${note}\n`.length;
    await this.#sink.notice(note);
  }
}

/** Names as many failures as fit whole, and counts the others. */
function progressNote(running: string | undefined, failures: string[]): string {
  const opening = running ? `still running ${clip(running, NAME_CHARS)}` : "still running";
  if (failures.length === 0) return opening;
  const naming = (count: number) => {
    const names = failures.slice(0, count).map((name) => clip(name, NAME_CHARS));
    return `${opening}; failed so far: ${someOf(names, failures.length)}`;
  };
  let count = 1;
  while (count < failures.length && naming(count + 1).length <= NOTE_CHARS) count++;
  return naming(count);
}
