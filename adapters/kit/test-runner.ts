import type { Adapter, Host, Line } from "../types.ts";
import { type BlockDone, BlockReader, type Holds } from "./block-reader.ts";
import type { TestRun } from "./test-run.ts";

/** After so many lines without a test, what looked like a tool's start was something else. */
const MAX_UNKNOWN_LINES = 2000;

/** What a rule has to work with. */
export interface Reading<State> {
  readonly host: Host;
  readonly run: TestRun;
  /** The declaration's own notes on this run. */
  readonly state: State;
  /** The line that the rule matched. */
  readonly line: Line;
  /** Whether the line before it was this tool's too. */
  readonly adjacent: boolean;
  /** Collects the lines that follow, until `holds` declines one or a rule that `interrupts` matches. */
  block(done: BlockDone, holds?: Holds): void;
  /** Ends the run with the tool's totals, or with its verdict where it gives none. */
  end(result: Record<string, number> | string): void;
}

/** A kind of line. The first rule that matches claims it. */
export interface Rule<State> {
  on: RegExp;
  /** A further condition. It changes nothing. */
  when?(match: RegExpExecArray, reading: Reading<State>): boolean;
  /** Records what the line says. A rule that has this proves that tests run; one without it is for noise. */
  then?(match: RegExpExecArray, reading: Reading<State>): void;
  /** It may be the first line seen, as behind `tail`. The adapter's entry needs a cue for it. */
  wakes?: boolean;
  /** Other programs print such lines too, so it proves nothing, and is claimed only once another line has. */
  tentative?: boolean;
  /** It ends an open block. */
  interrupts?: boolean;
  /** It is printed as it was, and still read. */
  keeps?: boolean;
}

/** The rule for the tool's own blank lines. Those after another program's line are that program's. */
export const BLANK: Rule<unknown> = { on: /^$/, when: (_, { adjacent }) => adjacent };

/** A test runner's output, as a table of rules. */
export interface RunnerFormat<State> {
  tool: string;
  /** The banner. It starts a new run, and is claimed once a test has begun. */
  start?: RegExp;
  /** Makes a run's `state`. */
  state?(): State;
  /** Tried in order, so the rule for a passing test belongs near the top. */
  rules: Rule<State>[];
  /** For the lines that follow the totals. The first line that none of them matches is past the run. */
  after?: Rule<State>[];
  /** Completes a run that has begun, whether or not it ended, just before it is reported. */
  close?(reading: Reading<State>): void;
}

/**
 * Makes an adapter from a table of rules. A line that no rule matches is printed as it was.
 *
 * ```ts
 * export const { createReader } = testRunner({
 *   tool: "check",
 *   start: /^check v\d/,
 *   rules: [
 *     { on: /^PASS (.+)/, then: ([, id], { run }) => run.passed(id) },
 *     { on: /^FAIL (.+?): (.+)/, wakes: true, then: ([, id, message], { run }) => run.failures.push({ id, message }) },
 *     { on: /^\d+ failed, \d+ passed$/, then: ([totals], { end }) => end(parseCounts(totals)) },
 *   ],
 * });
 * ```
 */
export function testRunner<State = undefined>(format: RunnerFormat<State>): Adapter {
  return { createReader: (host) => new RuleReader(host, format) };
}

class RuleReader<State> extends BlockReader {
  protected readonly tool: string;
  readonly #format: RunnerFormat<State>;
  readonly #waking: Rule<State>[];
  readonly #interrupting: Rule<State>[];
  readonly #reading: { -readonly [Key in keyof Reading<State>]: Reading<State>[Key] };
  #linesWithoutTest = 0;

  constructor(host: Host, format: RunnerFormat<State>) {
    super(host);
    this.tool = format.tool;
    this.#format = format;
    this.#waking = format.rules.filter(({ wakes }) => wakes);
    this.#interrupting = format.rules.filter(({ interrupts }) => interrupts);
    this.#reading = {
      host,
      run: this.run,
      state: format.state?.() as State,
      line: { text: "", stream: "stdout" },
      adjacent: false,
      block: (done, holds = () => true) => void this.openBlock(this.#reading.line, holds, done),
      end: (result) => {
        if (typeof result === "string") this.run.verdict = result;
        else this.run.counts = result;
      },
    };
  }

  protected readLine(line: Line): boolean {
    const { start, rules, after = [] } = this.#format;
    if (this.run.ended) {
      const claimed = this.#apply(after, line);
      if (claimed !== undefined) return claimed;
      this.endRun();
    }
    if (start?.test(line.text)) {
      this.endRun();
      this.#reading.adjacent = true;
      return this.claimTentatively(line);
    }
    const claimed = this.#apply(this.awake ? rules : this.#waking, line);
    this.#reading.adjacent = claimed !== undefined;
    if (this.run.ended && after.length === 0 && this.state !== "record") {
      // The report stands at the last claimed line, which is this one.
      if (claimed) this.host.claim(line);
      this.endRun();
    } else if (this.awake && !this.run.started) {
      this.#linesWithoutTest++;
      if (this.#linesWithoutTest > MAX_UNKNOWN_LINES) this.endRun();
    }
    return claimed ?? false;
  }

  protected override interrupts(line: Line): boolean {
    return this.#interrupting.some((rule) => this.#match(rule, line));
  }

  protected override endRun(): void {
    if (this.run.started) this.#format.close?.(this.#reading);
    super.endRun();
    this.awake = false;
    this.#linesWithoutTest = 0;
    this.#reading.run = this.run;
    this.#reading.state = this.#format.state?.() as State;
  }

  /** Follows the first rule that matches. Returns whether the line is claimed, or undefined where none does. */
  #apply(rules: readonly Rule<State>[], line: Line): boolean | undefined {
    for (const rule of rules) {
      const match = this.#match(rule, line);
      if (!match) continue;
      this.awake = true;
      if (rule.then && !rule.tentative) this.begin();
      rule.then?.(match, this.#reading);
      return !rule.keeps && this.claimTentatively(line);
    }
  }

  #match({ on, when }: Rule<State>, line: Line): RegExpExecArray | undefined {
    const match = on.exec(line.text);
    if (!match) return undefined;
    this.#reading.line = line;
    return !when || when(match, this.#reading) ? match : undefined;
  }
}
