import { type AgentName, AGENTS, detectAgent } from "../agents/mod.ts";
import type { Config, Settings } from "../config/settings.ts";
import type { Ending, Stream } from "../lines/types.ts";
import type { Plan } from "../shell/plan.ts";
import { appendLedger } from "../store/append-ledger.ts";
import { ArchivedRun, type RunDescription } from "../store/archived-run.ts";
import type { LedgerEntry } from "../store/ledger.ts";
import { clearRuns } from "../store/prune.ts";
import type { Entrance } from "../store/runs.ts";
import { messageOf } from "../text/message-of.ts";
import { type Amount, Meter } from "../tokens/meter.ts";
import { Spool } from "./spool.ts";

export interface RecorderOptions {
  entrance: Entrance;
  command: Pick<Plan, "text" | "name">;
  cwd: string;
  tags: string[];
  config: Config;
  settings: Pick<Settings, "tokenizer" | "wired">;
  /** The agent that reads the output, where its environment does not tell. */
  agent?: AgentName;
  /** What the reader would have got without cartoon, where that is not the whole output: the lines of a `tail`. */
  wouldShow?: Buffer;
  /** A folder that the agent may read without asking, for one that may not run `cartoon logs`. */
  readable?: string;
}

/** Keeps a run's output in the archive and its amounts in the ledger. A storage fault becomes one warning. */
export class Recorder {
  readonly spool = new Spool();
  run: ArchivedRun | undefined;
  readonly meta: RunDescription & { started: number };
  readonly #options: RecorderOptions;
  readonly #raw = new Meter();
  readonly #shown = new Meter();
  #rawAmount: Amount | undefined;
  #error: unknown;
  #isDecided = false;
  #isWhole = true;

  constructor(options: RecorderOptions) {
    const { entrance, command, cwd, tags, settings } = options;
    this.#options = options;
    this.meta = { entrance, command: command.text, name: command.name, cwd, tags, started: Date.now() };
    if (!settings.wired) this.archive();
  }

  /** Whether the run is only archived once it turns out that its output changes, as a wired one is. */
  get isUndecided(): boolean {
    return !this.#isDecided;
  }

  /** Starts the run's archive with all that has been spooled, and gives the pointer to it. */
  archive(): string | undefined {
    if (this.#isDecided) return this.pointer;
    this.#isDecided = true;
    const { config } = this.#options;
    try {
      if (config.keepRuns === 0) clearRuns();
      else this.run = ArchivedRun.create(this.meta, config);
    } catch (error) {
      this.#error = error;
    }
    if (this.run) { for (const { stream, bytes } of this.spool.replay()) this.#append(stream, bytes); }
    return this.pointer;
  }

  /** The command that shows the raw log, as long as that is whole. */
  get pointer(): string | undefined {
    return this.#isWhole ? this.run?.pointer : undefined;
  }

  /** The file in which the agent will find the raw log, if it needs one. */
  planRawFile(): string | undefined {
    const { readable } = this.#options;
    // A trial only needs its length.
    if (this.isUndecided) return readable && `${readable}/cartoon-1000/100.log`;
    try {
      return readable && this.pointer ? this.run!.planCopy(readable) : undefined;
    } catch {
      return undefined;
    }
  }

  get lines(): number {
    return this.#raw.newlines;
  }

  /** How much the command printed. Asked for once it has ended. */
  get rawAmount(): Amount {
    this.#rawAmount ??= this.#raw.read(this.#options.settings.tokenizer);
    return this.#rawAmount;
  }

  /** Takes bytes that the command printed. */
  capture(stream: Stream, bytes: Buffer, replayable = false): void {
    this.#raw.add(bytes);
    if (replayable) this.spool.append(stream, bytes);
    this.#append(stream, bytes);
  }

  #append(stream: Stream, bytes: Buffer): void {
    try {
      if (this.#isWhole) this.run?.append(stream, bytes);
    } catch (error) {
      this.#isWhole = false;
      this.#error = error;
    }
  }

  /** Takes bytes that cartoon printed. */
  printed(bytes: Buffer): void {
    this.#shown.add(bytes);
  }

  /** Stores something more with the run, if it is archived. */
  attempt(store: (run: ArchivedRun) => void): void {
    try {
      if (this.run) store(this.run);
    } catch (error) {
      this.#error ??= error;
    }
  }

  /**
   * Ends the run's record, and returns the warning to show, if any. `adapters` is undefined where the output was not
   * read, and `asItWas` says that nothing was changed.
   */
  async close(ending: Ending, adapters: string[] | undefined, asItWas = false): Promise<string[]> {
    const steps = [
      () => this.run?.close({ ...ending, adapters }, !asItWas),
      () => appendLedger(this.#entry(Boolean(ending.exit || ending.signal), adapters ?? [], asItWas)),
    ];
    for (const step of steps) {
      try {
        await step();
      } catch (error) {
        this.#error ??= error;
      }
    }
    return this.#error ? [`this run could not be recorded: ${messageOf(this.#error)}`] : [];
  }

  /** A saving counts only against what the reader would have been shown. */
  #entry(failed: boolean, adapters: string[], asItWas: boolean): LedgerEntry {
    const { entrance, command, tags, settings: { tokenizer }, agent = detectAgent(), wouldShow } = this.#options;
    const limit = agent ? AGENTS[agent].limit(failed) : Infinity;
    const raw = this.rawAmount;
    const uncut = !wouldShow && raw.chars <= limit;
    const before = uncut ? raw : (wouldShow ? new Meter().add(wouldShow) : this.#raw).read(tokenizer, limit);
    const after = asItWas ? before : this.#shown.read(tokenizer, limit);
    return {
      at: this.run?.meta.started ?? this.meta.started,
      kind: entrance,
      command: command.name,
      adapters,
      tags,
      runs: 1,
      failed: Number(failed),
      estimated: Number(raw.estimated || after.estimated),
      tokensRaw: raw.tokens,
      tokensIn: before.tokens,
      tokensOut: after.tokens,
      charsIn: before.chars,
      charsOut: after.chars,
      linesIn: before.lines,
      linesOut: after.lines,
    };
  }
}
