import { PANIC } from "../../src/formats/traces/rust.ts";
import { claimBefore, flakeWarning, linesBefore, parseCounts } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { readFailure } from "./read-failure.ts";
import { CAPTURED, readTestLine, RESULT, RUNNING } from "./test-binary.ts";

const RULE = /^(?:─{12}|-{12})$/;
const START = /^(?: Nextest run ID \S+ with nextest profile: | {4}Starting \d+ tests? across \d+ binar)/;
const STATUS = /^([ A-Z\d/+-]{12}) \[[ >\d.s]+\] (?:\([ \d/─-]+\) )?(\S+ (.+))$/;
const SUMMARY = /^ {5}Summary \[ *([\d.]+)s\] (\d+)(?:\/(\d+))? tests? run: (.*)$/;
const CLOSING =
  /^(?:error: test run failed$|warning: \d+\/\d+ tests? (?:were|was) not run due to test failure| {2,3}Cancell?ing due to test failure)/;
const STREAM = /^(?: {2}(?:stdout|stderr|output) [─-]{3}$|[─-]{3,4} (?:TRY \d+ )?(?:STDOUT|STDERR|OUTPUT): )/;
const BODY = /^(?: {4}|$)/;
const FAILING = /FAIL|TIMEOUT|TMT|ABRT|ABORT|SEGV|SIG|KILL|TERM$|BUS|ILL|FPE|TRAP|FL\+LK/;

interface Test {
  name: string;
  status: string;
  lines: string[];
}

/** Reads `cargo nextest run`. */
export class NextestReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #runs: { report: Report; failed: Map<string, Test>; flaky: Map<string, Test>; passed: number }[] = [];
  /** The test of the last status line, if it failed. */
  #test?: Test;
  #isIndented = false;
  /** Under `--no-capture`, what the running test has printed. */
  #uncaptured?: Line[];
  /** The end of a test's output whose status line `tail` has cut off. */
  #headless: Line[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  get isOpen(): boolean {
    return this.#runs.at(-1)?.report.unfinished ?? false;
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.state !== "record" && START.test(text)) {
      this.#start();
      return true;
    }
    const joinsHalfway = this.#host.partial && this.#runs.length === 0 && (STATUS.test(text) || SUMMARY.test(text));
    if (joinsHalfway) {
      this.#headless = linesBefore(this.#host).filter(({ text }) => BODY.test(text) || STREAM.test(text));
      this.#start();
    }
    if (this.state === "idle") return false;
    const wasInBody = this.state === "record";
    this.state = "running";
    if (this.#readStatus(text) || this.#readSummary(text) || CLOSING.test(text)) return true;
    if (RULE.test(text) && !this.#uncaptured) return true;
    if (this.#test && STREAM.test(text)) this.#isIndented = text.startsWith(" ");
    else if (wasInBody && (!this.#isIndented || BODY.test(text))) {
      this.#test!.lines.push(this.#isIndented ? text.slice(4) : text);
    } else {
      this.#uncaptured?.push(line);
      return this.#uncaptured ? isHarness(text) : text === "" && this.#test !== undefined;
    }
    this.state = "record";
    return true;
  }

  finish(): void {
    for (const { report, failed, flaky, passed } of this.#runs) {
      const failures = [...failed].map(([id, test]) => this.#toFailure(id, test));
      const diagnostics = [...flaky].map(([id, test]) => flakeWarning(this.#toFailure(id, test)));
      const seen = report.unfinished && { seen: { failed: failed.size, passed }, partial: this.#host.partial };
      this.#host.report({ ...report, ...seen, failures, diagnostics });
    }
  }

  #toFailure(id: string, { name, status, lines }: Test): Failure {
    const own = (lines.length > 0 ? lines : this.#takeHeadless(name)).filter((text) =>
      !isHarness(text) && text !== `    ${name}` && text !== "(test failed with exit code 101)"
    );
    return { ...readFailure(name, own, status), id };
  }

  #takeHeadless(name: string): string[] {
    if (!this.#headless.some(({ text }) => PANIC.exec(text.trim())?.[1] === name)) return [];
    const lines = this.#headless.splice(0);
    for (const line of lines) this.#host.claim(line);
    return lines.filter(({ text }) => !STREAM.test(text)).map(({ text }) => text.slice(4));
  }

  #start(): void {
    claimBefore(this.#host, RULE);
    const last = this.#runs.at(-1);
    if (!last?.report.unfinished || last.failed.size > 0) {
      this.#runs.push({
        report: { tool: "nextest", unfinished: true },
        failed: new Map(),
        flaky: new Map(),
        passed: 0,
      });
    }
    this.state = "running";
  }

  #readStatus(text: string): boolean {
    const match = STATUS.exec(text);
    if (!match) return false;
    const [, padded, id, name] = match;
    const status = padded.trim().replace(/^TRY \d+ /, "");
    const run = this.#runs.at(-1)!;
    const { report, failed } = run;
    if (/^(?:START|SLOW|TERMINATING|RETRY|DELAY)/.test(status)) {
      if (status === "START") this.#uncaptured = [];
      if (report.unfinished) report.running = id;
      return true;
    }
    if (report.running === id) report.running = undefined;
    this.#test = undefined;
    if (FAILING.test(status) && !status.includes("PASS")) {
      // The recap after the summary has the output only where it was not shown before.
      const printed = this.#uncaptured ?? [];
      for (const line of printed) this.#host.claim(line);
      this.#test = { name, status, lines: printed.map(({ text }) => text) };
      if (report.unfinished || !failed.get(id)?.lines.length) failed.set(id, this.#test);
    } else if (report.unfinished) {
      if (failed.has(id)) run.flaky.set(id, failed.get(id)!);
      failed.delete(id);
      if (status !== "SKIP") run.passed++;
    }
    this.#uncaptured = undefined;
    return this.#test !== undefined || status === "PASS" || status === "SKIP" ||
      (status.startsWith("FLAKY") && run.flaky.has(id));
  }

  #readSummary(text: string): boolean {
    const match = SUMMARY.exec(text);
    if (!match) return false;
    const [, seconds, run, total = run, outcomes] = match;
    const { failed = 0, timed = 0, exec = 0, ...rest } = parseCounts(outcomes);
    const counts = { failed, "timed out": timed, "exec failed": exec, ...rest, "not run": Number(total) - Number(run) };
    this.#runs.at(-1)!.report = { tool: "nextest", counts, seconds: Number(seconds) };
    return true;
  }
}

/** nextest runs each test in a libtest of its own, whose lines say nothing new. */
function isHarness(text: string): boolean {
  return /^(?:|failures:|ok|FAILED)$/.test(text) || RUNNING.test(text) || RESULT.test(text) || CAPTURED.test(text) ||
    /^(?:|ok|FAILED)$/.test(readTestLine(text)?.outcome ?? "-");
}
