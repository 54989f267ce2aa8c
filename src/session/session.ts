import { ceilingBeside } from "../rank/fit.ts";
import type { Plan } from "../shell/plan.ts";
import { isReleasable } from "../config/default-settings.ts";
import type { Settings } from "../config/settings.ts";
import type { Config } from "../config/types.ts";
import type { Ending, Piece, Stream } from "../lines/types.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import type { Report } from "../report/types.ts";
import { messageOf } from "../text/message-of.ts";
import { HeapKeeper } from "./heap-keeper.ts";
import { Recorder, type RecorderOptions } from "./recorder.ts";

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
  /** Output passes as it comes. */
  live?: boolean;
}

/** What is known of a run beyond its output. */
export interface Closing {
  ending: Ending;
  /** Adds what side files say to the reports from the text. */
  complete?(reports: Report[], notices: string[]): Promise<Report[]>;
  /** The side files are ones that the user named. */
  userFiles?: boolean;
  /** Lines after the report. Where the original goes out instead, they become notices. */
  remarks?: Record<string, string>;
  notices?: string[];
  /** The last word on whether a result is used. */
  accept?(text: string): boolean;
}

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
    const shownAsIs = Boolean(settings.source) && isReleasable(settings);
    this.#live = Boolean(live) || shownAsIs || (command.reduced && settings.format === "auto");
  }

  /** Whether there is output that has not been printed. */
  get holding(): boolean {
    return !this.#live && Boolean(this.#pipeline?.holding);
  }

  write(stream: Stream, bytes: Buffer): Promise<void> {
    return this.#inTurn(async () => {
      this.recorder.capture(stream, bytes, !this.#live && !this.#released);
      this.#heap.pass(bytes.length);
      if (this.#live) return await this.#print(stream, bytes);
      await this.#release(await (this.#pipeline ?? await this.#openPipeline()).push(stream, bytes));
    });
  }

  /** Prints the text that no adapter has recognised. */
  release(): Promise<void> {
    return this.#inTurn(async () => this.holding ? await this.#release(await this.#pipeline!.release()) : undefined);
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
      const reading = await (this.#pipeline ?? await this.#openPipeline()).close(closing.ending);
      notices.push(...reading.notices);
      const shown = await conclude({ ...reading, notices }, closing, this.#options, this.recorder);
      // Launchers' noise is not what a run is filed under, where a tool gave a report.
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
    for (const notice of ceilingBeside(notices, this.#options.settings).notices) await this.#notice(notice);
    await this.#writing;
    return this.#released;
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    return this.#turn = this.#turn.then(step).catch(async (error) => {
      await this.#goLive();
      await this.#notice(`the output is shown as it was: ${messageOf(error)}`);
    });
  }

  async #openPipeline(): Promise<Pipeline> {
    const { Pipeline } = await import("../pipeline/pipeline.ts");
    const { settings, command, cwd } = this.#options;
    return this.#pipeline = await Pipeline.create(settings, { calls: command.calls, root: cwd });
  }

  async #goLive(): Promise<void> {
    this.#live = true;
    const rest = this.#released ? this.#pipeline?.abandon() : undefined;
    await (rest ? this.#release(rest) : this.#replay());
  }

  async #replay(): Promise<void> {
    for (const { stream, bytes } of this.recorder.spool.replay()) await this.#print(stream, bytes);
  }

  async #release(pieces: readonly Piece[]): Promise<void> {
    for (const { stream, text, latin1 } of pieces) {
      this.#released = true;
      await this.#print(stream, Buffer.from(text, latin1 ? "latin1" : "utf8"));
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
