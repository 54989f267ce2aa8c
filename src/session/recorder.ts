import type { Plan } from "../shell/plan.ts";
import { type AgentName, AGENTS, detectAgent } from "../agents/mod.ts";
import type { Settings } from "../config/settings.ts";
import type { Config } from "../config/types.ts";
import type { Ending, Stream } from "../lines/types.ts";
import { ArchivedRun } from "../store/archived-run.ts";
import { appendLedger, type LedgerEntry } from "../store/ledger.ts";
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
  settings: Pick<Settings, "tokenizer">;
  /** The agent that reads the output, where its environment does not tell. */
  agent?: AgentName;
  /** What the reader would have got without cartoon, where that is not the whole output: the lines of a `tail`. */
  wouldShow?: Buffer;
}

/** Keeps a run's output in the archive and its amounts in the ledger. A storage fault becomes one warning. */
export class Recorder {
  readonly spool: Spool;
  readonly run: ArchivedRun | undefined;
  readonly #options: RecorderOptions;
  readonly #raw = new Meter();
  readonly #newlines = { stdout: 0, stderr: 0 };
  readonly #shown = new Meter();
  #rawAmount: Amount | undefined;
  #error: unknown;

  constructor(options: RecorderOptions) {
    const { entrance, command, cwd, tags, config } = this.#options = options;
    try {
      if (config.keepRuns > 0) {
        this.run = ArchivedRun.create({ entrance, command: command.text, name: command.name, cwd, tags });
      }
    } catch (error) {
      this.#error = error;
    }
    this.spool = new Spool(this.run?.logs);
  }

  /** The command that shows the raw log, as long as that is whole. */
  get pointer(): string | undefined {
    return this.spool.error ? undefined : this.run?.pointer;
  }

  get lines(): number {
    return this.#raw.newlines;
  }

  /** How much the command printed. Asked for once it has ended. */
  get rawAmount(): Amount {
    return this.#rawAmount ??= this.#raw.read(this.#options.settings.tokenizer);
  }

  /** Takes bytes that the command printed. */
  capture(stream: Stream, bytes: Buffer, replayable = false): void {
    const before = this.#raw.newlines;
    this.#newlines[stream] += this.#raw.add(bytes).newlines - before;
    this.spool.append(stream, bytes, replayable);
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
      () => this.run?.close({ ...ending, adapters }, this.#newlines, this.#options.config),
      () => appendLedger(this.#entry(Boolean(ending.exit || ending.signal), adapters ?? [], asItWas)),
    ];
    for (const step of steps) {
      try {
        await step();
      } catch (error) {
        this.#error ??= error;
      }
    }
    const error = this.spool.error ?? this.#error;
    return error ? [`this run could not be recorded: ${messageOf(error)}`] : [];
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
      at: this.run?.meta.started ?? Date.now(),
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
