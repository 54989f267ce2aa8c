import { isRustLibrary, PANIC } from "../../src/formats/traces/rust.ts";
import type { Failure, Host, Line } from "../types.ts";
import { readFailure } from "./read-failure.ts";

/** The lines of libtest, the harness in every Rust test binary. */
export const RUNNING = /^running (\d+) tests?$/;
/** A harness of the project's own imitates this line, and may leave out what it does not count. */
export const RESULT =
  /^test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed(?:; (\d+) ignored)?(?:; (\d+) measured)?(?:; (\d+) filtered out)?;?(?: finished in (?:([\d.]+)s|\S+))?$/;
export const CAPTURED = /^---- (.+) stdout ----$/;
const MODE = / - (?:should panic|compile fail|compile)$/;
const OUTCOME = /^(ok|FAILED|ignored)(?:$|, | <[\d.]+s>$| \(time limit exceeded\))/;
const DOTS = /^([.iF]+)(?: \d+\/\d+)?$/;
const PASSED = " ... ok";
const PASSED_NAMES = 10;

/** Splits `test <name> ... <outcome>`. A serial run prints the name first, so the outcome may be anything. */
export function readTestLine(text: string): { name: string; outcome: string } | undefined {
  const dots = text.startsWith("test ") ? text.indexOf(" ...") : -1;
  if (dots < 0) return undefined;
  const name = text.slice(5, dots).trimEnd().replace(MODE, "");
  return { name, outcome: text.slice(dots + 5) };
}

/** The run of one test binary, from `running 3 tests` to `test result:`. */
export class TestBinary {
  /** As counted so far, and in the end as stated. */
  counts = { failed: 0, passed: 0, ignored: 0, measured: 0, "filtered out": 0 };
  readonly passedNames: string[] = [];
  /** The crate whose unit tests these are. */
  readonly crate?: string;
  seconds = 0;
  /** The test whose name has been printed and whose outcome has not. */
  announced?: string;
  /** How cargo says that the process ended, if it did so before its result. */
  death?: string;
  /** Cargo's advice after a death, which names the binary and the way to its lost output. */
  readonly advice: string[] = [];
  section: "tests" | "successes" | "passed list" | "failures" | "done" = "tests";

  /** Unknown where a filter has removed the start. */
  readonly #total?: number;
  readonly #file?: string;
  /** The captured lines of each failed test. */
  readonly #failed = new Map<string, string[]>();
  #captured?: string[];
  /** A failure went by without its name: old quiet runs print an `F`, and uncaptured prints run into the outcome. */
  #hasUnnamed = false;

  #lastName = "";
  #isParallel = false;

  constructor(total: number | undefined, file?: string, crate?: string) {
    this.#total = total;
    this.#hasUnnamed = total === undefined;
    this.crate = crate;
    this.#file = file;
  }

  /** A parallel run, known by its disorder, prints a name only once the test is over. */
  get running(): string | undefined {
    return this.#isParallel ? undefined : this.announced;
  }

  /** What a run that was ended from outside was busy with: its test, or else its file. */
  get unfinishedPart(): string | undefined {
    return this.running ?? (this.death ? undefined : this.#file);
  }

  /** Whether each announced test has its outcome. A harness of the project's own may then end in words of its own. */
  get hasAllOutcomes(): boolean {
    const { passed, failed, ignored } = this.counts;
    return this.section === "tests" && passed + failed + ignored === this.#total;
  }

  /** Reads the line of a passing test without a pattern: nearly all lines of a large run are these. */
  readPass(text: string): boolean {
    const isPlain = this.section === "tests" && this.counts.passed >= PASSED_NAMES;
    if (!isPlain || !text.endsWith(PASSED) || !text.startsWith("test ")) return false;
    this.#count(this.#isParallel ? "" : text.slice("test ".length, -PASSED.length), "ok");
    return true;
  }

  read(text: string): boolean {
    if (this.#total === undefined && CAPTURED.test(text)) this.section = "failures";
    if (this.section === "failures") return this.#readFailures(text);
    if (text === "failures:" && (this.counts.failed > 0 || this.#hasUnnamed)) this.section = "failures";
    else if (text === "successes:") this.section = this.section === "tests" ? "successes" : "passed list";
    else if (this.section === "successes") return this.#readResult(text);
    else if (this.section === "passed list") return /^(?: {4}\S|$)/.test(text) || this.#readResult(text);
    else if (text !== "" && !this.#readResult(text) && !this.#readProgress(text)) {
      this.#hasUnnamed ||= text.includes("FAILED");
      return false;
    }
    return true;
  }

  /** Called once, when no more lines can come. */
  failures(panics: UncapturedPanics): Failure[] {
    const failures = [...this.#failed].map(([name, lines]) => readFailure(name, [...panics.take(name), ...lines]));
    const victim = panics.overflowed ?? this.running ?? "";
    const lastWords = this.section === "done" ? [] : panics.take(victim);
    if (this.death || lastWords.length > 0) {
      const lines = lastWords.length > 0 ? [...lastWords, this.death ?? ""] : this.advice;
      failures.push(readFailure(victim, lines, this.death));
      this.announced = undefined;
    }
    return failures.map((failure) => {
      const testFile = this.#testFile(failure);
      // Without a backtrace a panic inside a library has no better place than its test's file.
      const isAstray = testFile !== undefined && isRustLibrary(failure.file ?? "");
      return isAstray ? { ...failure, file: undefined, line: undefined, testFile } : { ...failure, testFile };
    });
  }

  /** Cargo names the file from its package, and a panic from the workspace. */
  #testFile(failure: Failure): string | undefined {
    const places = this.#file ? [failure, ...failure.frames ?? []] : [];
    return places.find(({ file }) => file?.endsWith(`/${this.#file}`))?.file ?? this.#file;
  }

  #readProgress(text: string): boolean {
    const test = readTestLine(text);
    if (test) this.announced = test.name;
    const outcome = OUTCOME.exec(test?.outcome ?? text)?.[1];
    if (outcome && this.announced !== undefined) return this.#count(this.announced, outcome);
    if (test) return test.outcome === "";
    if (text.endsWith(" --- FAILED")) return this.#count(text.slice(0, -" --- FAILED".length), "FAILED");

    const dots = DOTS.exec(text)?.[1];
    for (const dot of dots ?? "") this.counts[dot === "." ? "passed" : dot === "i" ? "ignored" : "failed"]++;
    this.#hasUnnamed ||= dots?.includes("F") ?? false;
    return dots !== undefined;
  }

  #count(name: string, outcome: string): true {
    this.announced = undefined;
    this.#isParallel ||= name < this.#lastName;
    this.#lastName = name;
    this.counts[outcome === "ok" ? "passed" : outcome === "FAILED" ? "failed" : "ignored"]++;
    if (outcome === "FAILED") this.#failed.set(name, []);
    if (outcome === "ok" && this.passedNames.length < PASSED_NAMES) this.passedNames.push(name);
    return true;
  }

  /** A test may print anything, so only a result with this binary's totals, after the list of names, ends the section. */
  #readFailures(text: string): boolean {
    const name = CAPTURED.exec(text)?.[1];
    if (name !== undefined && (this.#failed.has(name) || this.#hasUnnamed)) this.#failed.set(name, this.#captured = []);
    else if (text.startsWith("test result: FAILED") && this.#readResult(text)) this.#takeList();
    else if (this.#captured) this.#captured.push(text);
    else return text === "" || text === "failures:" || this.#readListed(text);
    return true;
  }

  #takeList(): void {
    const lines = this.#captured ?? [];
    const start = lines.lastIndexOf("failures:");
    if (start < 0) return;
    for (const text of lines.splice(start).slice(1)) if (!this.#readListed(text)) lines.push(text);
  }

  #readListed(text: string): boolean {
    if (!text.startsWith("    ")) return false;
    const name = text.slice(4);
    if (this.#hasUnnamed && !this.#failed.has(name)) this.#failed.set(name, []);
    return this.#failed.has(name);
  }

  #readResult(text: string): boolean {
    const result = RESULT.exec(text);
    if (!result) return false;
    const [passed, failed, ignored, measured, filtered, seconds] = result.slice(1).map((count) => Number(count ?? 0));
    const ran = passed + failed + ignored + measured;
    if (this.#total !== undefined && ran !== this.#total && ran + filtered !== this.#total) return false;
    this.counts = { failed, passed, ignored, measured, "filtered out": filtered };
    this.seconds = seconds;
    this.section = "done";
    return true;
  }
}

/**
 * The panics that go straight to stderr, under `--nocapture` or at an abort. They can come before or after their test's
 * outcome on stdout, and stay unclaimed unless that test has failed.
 */
export class UncapturedPanics {
  /** The test that ran out of stack. */
  overflowed?: string;
  readonly #host: Host;
  readonly #threads = new Map<string, Line[]>();
  #open?: Line[];

  constructor(host: Host) {
    this.#host = host;
  }

  /** Notes a line that is neither cargo's nor libtest's. Some versions run a serial test on the main thread. */
  read(line: Line, serialTest?: string): void {
    const [, thread, , overflow] = PANIC.exec(line.text) ?? [];
    if (thread) {
      const name = thread === "main" ? serialTest ?? thread : thread;
      if (overflow) this.overflowed = name;
      this.#open = this.#threads.get(name) ?? [];
      this.#threads.set(name, this.#open);
    } else if (this.#open?.[0].stream !== line.stream) return;
    this.#open.push(line);
    if (line.text.startsWith("note: ")) this.#open = undefined;
  }

  /** A line of cargo's or libtest's ends the panic on its stream. */
  interrupt({ stream }: Line): void {
    if (this.#open?.[0].stream === stream) this.#open = undefined;
  }

  /** Claims a test's panics. */
  take(name: string): string[] {
    const lines = this.#threads.get(name) ?? [];
    this.#threads.delete(name);
    for (const line of lines) this.#host.claim(line);
    return lines.map(({ text }) => text);
  }
}
