import type { AdapterEntry } from "../../adapters/types.ts";
import type { Config, Settings } from "../config/settings.ts";
import { inChunks } from "../lines/line-splitter.ts";
import { bytesIn } from "../lines/row.ts";
import type { Ending, Piece, Stream } from "../lines/types.ts";
import { passesUnread } from "../pipeline/mode.ts";
import type { News, Pace } from "../pipeline/news.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import type { Reading } from "../pipeline/types.ts";
import { ceilingBeside } from "../rank/fit.ts";
import type { Plan } from "../shell/plan.ts";
import { messageOf } from "../text/message-of.ts";
import type { Closing } from "./conclude.ts";
import { HeapKeeper, jsonMemoryBytes } from "./memory.ts";
import { Recorder, type RecorderOptions } from "./recorder.ts";

/** A run is not looked at again before this many times as long as the last look took. */
const PAUSE_FACTOR = 20;

const WRITE_BYTES = 1 << 18;

/** Where a session's output goes. */
export interface Sink {
  write(stream: Stream, bytes: Buffer): Promise<void>;
  /** A line of cartoon's own, for stderr. */
  notice(text: string): Promise<void>;
}

export interface SessionOptions extends RecorderOptions {
  command: Plan;
  config: Config;
  settings: Settings;
  userAdapters?: readonly AdapterEntry[];
  /** Output passes as it comes. */
  live?: boolean;
}

export type { Closing };

/**
 * One run's way from captured bytes to print, archive and ledger. It is the same for all entrances. Whatever goes
 * wrong in it, the output still arrives.
 */
export class Session {
  readonly recorder: Recorder;
  readonly #options: SessionOptions;
  readonly #sink: Sink;
  readonly #heap = new HeapKeeper();
  #pipeline: Pipeline | undefined;
  #news: News | undefined;
  /** Reading all output again takes time, so a long run is looked at less often. */
  #nextLook = 0;
  #live: boolean;
  #released = false;
  /** The two streams and the timers take turns. */
  #turn: Promise<void> = Promise.resolve();
  #writing: Promise<void> | undefined;

  constructor(options: SessionOptions, sink: Sink) {
    const { command, settings, live } = options;
    this.#options = options;
    this.#sink = sink;
    this.recorder = new Recorder(options);
    this.#live = Boolean(live) || passesUnread(settings, command);
  }

  /** Whether there is output that has not been printed. */
  get holding(): boolean {
    return !this.#live && Boolean(this.#pipeline?.holding);
  }

  write(stream: Stream, bytes: Buffer): Promise<void> {
    return this.#inTurn(async () => {
      this.recorder.capture(stream, bytes, !this.#live && !this.#pipeline?.overflowed);
      this.#heap.pass(bytes.length);
      if (this.#live) return await this.#print(stream, bytes);
      this.#pipeline ??= await this.#createPipeline();
      const pieces = await this.#pipeline.push(stream, bytes);
      if (this.#pipeline.overflowed) this.recorder.archive();
      await this.#release(pieces);
    });
  }

  /** Prints what a slow run has said so far: the text that no adapter has recognised, and the failures. */
  tellNews(pace: Pace): Promise<void> {
    return this.#inTurn(async () => {
      const pipeline = this.#pipeline;
      if (!this.holding || !pipeline || pipeline.mode.early === "nothing") return;
      if (!pace.silent && Date.now() < this.#nextLook) return;
      const started = Date.now();
      const soFar = pipeline.recognised && !pipeline.overflowed ? await this.#readSoFar() : undefined;
      this.#nextLook = Date.now() + PAUSE_FACTOR * (Date.now() - started);
      this.#news ??= new (await import("../pipeline/news.ts")).News(pipeline, this.#options.settings);
      await this.#release(await this.#news.tell({ ...pace, soFar, pointer: () => this.recorder.archive() }));
    });
  }

  /** Stops holding anything if the command is waiting for a person. */
  yieldToUser(): Promise<void> {
    const { format, maxTokens } = this.#options.settings;
    const waits = () => this.holding && format === "auto" && maxTokens === undefined && this.#pipeline!.awaitsUser;
    return this.#inTurn(async () => waits() ? await this.#goLive() : undefined);
  }

  /** Prints the rest and records the run. Resolves to whether the output differs from the command's own. */
  async finish(closing: Closing): Promise<boolean> {
    const notices = [...this.#options.config.warnings, ...closing.notices ?? []];
    let adapters = this.#live ? undefined : [] as string[];
    let changed = false;
    await this.#inTurn(async () => {
      if (this.#live || (!this.#pipeline && !closing.complete && this.#options.settings.format === "auto")) return;
      const { conclude } = await import("./conclude.ts");
      this.#pipeline ??= await this.#createPipeline();
      const reading = await this.#pipeline.close(closing.ending);
      notices.push(...reading.notices);
      const shown = await conclude(
        { ...reading, notices },
        closing,
        this.#options,
        this.recorder,
        this.#news?.unsaid(),
      );
      // A run is filed under the tools that gave a report, and only otherwise under a launcher.
      adapters = reading.reports.length > 0 ? [...new Set(reading.reports.map(({ tool }) => tool))] : reading.adapters;
      changed = shown !== "original";
      const unfinished = reading.reports.find((report) => report.unfinished);
      // The report would have said so. A signal has its notice already.
      if (!changed && unfinished && closing.ending.exit && !closing.notices?.length) {
        notices.push(`${unfinished.tool} was cut short before its summary`);
      }
      await (shown === "original" ? this.#replay() : this.#release(shown));
    });
    if (!changed) notices.push(...Object.entries(closing.remarks ?? {}).map(([key, text]) => `${key}: ${text}`));
    notices.push(...await this.recorder.close(closing.ending, adapters, !this.#released));
    // Output that wiring has left unchanged gets no notices either, such as that a sandbox forbids recording it.
    if (this.#options.settings.wired && !this.#released) notices.length = 0;
    for (const notice of ceilingBeside(notices, this.#options.settings).notices) await this.#notice(notice);
    await this.#writing;
    return this.#released;
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(step).catch(async (error) => {
      await this.#goLive();
      await this.#notice(`the output is shown as it was: ${messageOf(error)}`);
    });
    return this.#turn;
  }

  async #createPipeline(overrides: Partial<Settings> = {}): Promise<Pipeline> {
    const { Pipeline } = await import("../pipeline/pipeline.ts");
    const { allAdapters } = await import("../../adapters/mod.ts");
    const { settings, command, cwd, userAdapters = [] } = this.#options;
    const adapters = allAdapters(userAdapters);
    return Pipeline.create({ ...settings, ...overrides }, { plan: command, adapters, root: cwd, jsonMemoryBytes });
  }

  /** Reads the output so far as if it ended here. A finished reader cannot go on, so this takes a pipeline of its own. */
  async #readSoFar(): Promise<Reading> {
    const pipeline = await this.#createPipeline({ holdAll: true });
    for (const { stream, bytes } of this.recorder.spool.replay()) await pipeline.push(stream, bytes);
    return await pipeline.close({});
  }

  async #goLive(): Promise<void> {
    this.#live = true;
    const rest = this.#released ? this.#pipeline?.abandon() : undefined;
    await (rest ? this.#release(rest) : this.#replay());
  }

  async #replay(): Promise<void> {
    for (const { stream, bytes } of this.recorder.spool.replay()) await this.#print(stream, bytes);
  }

  /** Neighbouring pieces of one stream go out in one write. */
  async #release(pieces: readonly Piece[]): Promise<void> {
    for (let start = 0, end = 0; start < pieces.length; start = end) {
      const { stream } = pieces[start];
      let room = 0;
      for (; pieces[end]?.stream === stream && room < WRITE_BYTES; end++) room += bytesIn(pieces[end]);
      const bytes = Buffer.allocUnsafe(room);
      let at = 0;
      for (const { text, latin1 } of pieces.slice(start, end)) at += bytes.write(text, at, latin1 ? "latin1" : "utf8");
      this.#released = true;
      await this.#print(stream, bytes);
    }
  }

  /** Resolves once the write before this one is done, so that the next bytes are read while these go out. */
  async #print(stream: Stream, bytes: Buffer): Promise<void> {
    this.recorder.printed(bytes);
    this.#heap.pass(bytes.length);
    await this.#writing;
    this.#writing = this.#sink.write(stream, bytes);
  }

  async #notice(text: string): Promise<void> {
    await this.#writing;
    await this.#sink.notice(text);
  }
}

/** Reduces and records the output of a run that somebody else made. Undefined where it is best left as it is. */
export async function reduceFinishedRun(
  options: SessionOptions,
  output: Buffer,
  ending: Ending,
  accept?: (text: string) => boolean,
  sideFiles: Pick<Closing, "complete" | "userFiles"> = {},
): Promise<string | undefined> {
  const printed: Buffer[] = [];
  const session = new Session({ ...options, settings: { ...options.settings, holdAll: true } }, {
    write: (_, bytes) => {
      printed.push(bytes);
      return Promise.resolve();
    },
    notice: () => Promise.resolve(),
  });
  for (const bytes of inChunks(output)) await session.write("stdout", bytes);
  return await session.finish({ ending, accept, ...sideFiles }) ? Buffer.concat(printed).toString() : undefined;
}
