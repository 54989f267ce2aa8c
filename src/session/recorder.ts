import type { CommandFacts } from "../command/describe-command.ts";
import type { Config } from "../config/types.ts";
import type { Ending, Settings, Stream } from "../pipeline/types.ts";
import { ArchivedRun } from "../store/archived-run.ts";
import { appendLedger } from "../store/ledger.ts";
import type { Entrance } from "../store/runs.ts";
import { messageOf } from "../text/message-of.ts";
import { type Amount, Meter } from "../tokens/meter.ts";
import { Spool } from "./spool.ts";

export interface RecorderOptions {
  entrance: Entrance;
  command: Pick<CommandFacts, "text" | "name">;
  cwd: string;
  tags: string[];
  config: Config;
  settings: Pick<Settings, "tokenizer">;
}

/** Keeps a run's output in the archive and its amounts in the ledger. A storage fault becomes one warning. */
export class Recorder {
  readonly spool: Spool;
  readonly run: ArchivedRun | undefined;
  readonly #options: RecorderOptions;
  readonly #raw = { stdout: new Meter(), stderr: new Meter() };
  readonly #shown = new Meter();
  #rawAmount: Amount | undefined;
  #error: unknown;

  constructor(options: RecorderOptions) {
    const { entrance, command, cwd, tags, config } = this.#options = options;
    try {
      if (config.keepRuns > 0) this.run = ArchivedRun.create({ entrance, command: command.text, cwd, tags });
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
    return this.#raw.stdout.newlines + this.#raw.stderr.newlines;
  }

  /** How much the command printed. Asked for once it has ended. */
  get rawAmount(): Amount {
    if (this.#rawAmount) return this.#rawAmount;
    const [out, err] = Object.values(this.#raw).map((meter) => meter.read(this.#options.settings.tokenizer));
    return this.#rawAmount = {
      tokens: out.tokens + err.tokens,
      chars: out.chars + err.chars,
      lines: out.lines + err.lines,
      estimated: out.estimated || err.estimated,
    };
  }

  /** Takes bytes that the command printed. */
  capture(stream: Stream, bytes: Buffer, replayable = false): void {
    this.#raw[stream].add(bytes);
    this.spool.append(stream, bytes, replayable);
  }

  /** Takes bytes that cartoon printed. */
  printed(bytes: Buffer): void {
    this.#shown.add(bytes);
  }

  /** Ends the run's record, and returns the warning to show, if any. `asItWas` says that nothing was changed. */
  async close(ending: Ending, adapters: string[], asItWas = false): Promise<string[]> {
    const { entrance: kind, command, tags, config, settings } = this.#options;
    const raw = this.rawAmount;
    const shown = asItWas ? raw : this.#shown.read(settings.tokenizer);
    const newlines = { stdout: this.#raw.stdout.newlines, stderr: this.#raw.stderr.newlines };
    const ok = !ending.exit && !ending.signal;
    for (
      const step of [
        () => this.run?.close(ending, newlines, config),
        () => appendLedger({ kind, id: this.run?.id, command: command.name, adapters, tags, ok, raw, shown }),
      ]
    ) {
      try {
        await step();
      } catch (error) {
        this.#error ??= error;
      }
    }
    const error = this.spool.error ?? this.#error;
    return error ? [`this run could not be recorded: ${messageOf(error)}`] : [];
  }
}
