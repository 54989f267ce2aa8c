import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { ASSERTION, readAssertions } from "./read-assertions.ts";
import { takeSanitizerReports } from "./take-sanitizer-reports.ts";

const TAGGED = /^\[([ A-Z=-]{10})\] (.*)$/;
const OUTCOME = /\[ {2,7}(OK|FAILED|SKIPPED) {1,2}\] ([^\s,]+)(?:, (where .+))?/;
const BANNER = /^(?:Running main\(\) from \S+|Note: Google Test filter = .*)$/;
const START = /^\[={10}\] Running \d+ tests? from \d+ test \w+\.$/;
const RECAP = /^ ?\d+ FAILED TEST(?:S| SUITES?)?$/;

export function createReader(host: Pick<Host, "claim">): GtestReader {
  return new GtestReader(host);
}

/** Reads GoogleTest. One report holds all binaries of a run. What passing tests print stays unclaimed. */
class GtestReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Pick<Host, "claim">;
  readonly #counts = { failed: 0, passed: 0, skipped: 0, disabled: 0 };
  readonly #failures: Failure[] = [];
  readonly #failed = new Set<string>();
  /** The test being run and its lines. `--gtest_brief` names a test only at its end, and a suite's set-up has no name. */
  #test?: { name?: string; lines: Line[] };
  #suite = "";
  /** The counts when the binary began, which its closing lines add to. */
  #before = { ...this.#counts };
  #isOpen = false;
  #hasRun = false;
  #crash?: { running?: string };
  #seconds = 0;
  #skipsBlank = false;

  constructor(host: Pick<Host, "claim">) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const claimed = this.#readTest(line) ?? this.#readOutside(line);
    this.#skipsBlank = claimed;
    if (this.#test) this.state = "record";
    else if (claimed || this.state === "record") this.state = "running";
    return claimed;
  }

  finish(): Report[] {
    this.#abandon();
    if (!this.#hasRun) return [];
    const report = { tool: "gtest", counts: this.#counts, failures: this.#failures, seconds: this.#seconds };
    const verdict = this.#crash || this.#counts.failed + this.#counts.passed > 0 ? undefined : "0 tests passed";
    return [{ ...report, verdict, unfinished: this.#crash && true, ...this.#crash }];
  }

  /** Undefined for a line that is outside any test. */
  #readTest(line: Line): boolean | undefined {
    const { text } = line;
    const test = this.#test;
    if (!test) return undefined;
    const outcome = OUTCOME.exec(text.replace(/ \(\d+ ms\)$/, ""));
    if (outcome && (test.name ?? outcome[2]) === outcome[2]) {
      // A print without a newline stands before the outcome.
      if (outcome.index > 0) test.lines.push(line);
      this.#end(outcome, test.lines);
      return outcome.index === 0;
    }
    if (START.test(text) || (test.name === undefined && TAGGED.test(text))) return undefined;
    test.lines.push(line);
    return false;
  }

  #end([, outcome, name, parameter]: RegExpExecArray, lines: Line[]): void {
    this.#test = undefined;
    this.#counts[outcome === "OK" ? "passed" : outcome === "FAILED" ? "failed" : "skipped"]++;
    if (outcome === "FAILED") {
      this.#failed.add(name);
      this.#fail(parameter ? `${name}, ${parameter}` : name, lines);
    } else if (outcome === "SKIPPED") {
      const reason = lines.findIndex(({ text }) => text.endsWith(": Skipped"));
      if (reason >= 0) { for (const line of lines.slice(reason, reason + 2)) this.#host.claim(line); }
    }
  }

  #fail(id: string, lines: Line[]): void {
    this.#hasRun = true;
    for (const line of lines) this.#host.claim(line);
    for (const failure of readAssertions(id, lines.map(({ text }) => text))) this.#failures.push(failure);
  }

  #readOutside(line: Line): boolean {
    const { text } = line;
    if (START.test(text)) {
      this.#abandon();
      this.#before = { ...this.#counts };
      return this.#isOpen = this.#hasRun = true;
    }
    const [, tag, rest] = TAGGED.exec(text) ?? [];
    if (tag) {
      if (this.#test) this.#fail(this.#suite, this.#test.lines);
      this.#test = undefined;
      return this.#readTagged(tag.trim(), rest);
    }
    if (BANNER.test(text)) return true;
    if (this.state === "idle" && !/\.c\w*:\d+: Failure$/.test(text)) return false;
    if (text.endsWith(": Failure") && ASSERTION.test(text)) this.#test = { lines: [line] };
    const disabled = /^ {2}YOU HAVE (\d+) DISABLED TESTS?$/.exec(text);
    if (disabled) this.#counts.disabled += Number(disabled[1]);
    return disabled !== null || RECAP.test(text) || (text === "" && this.#skipsBlank);
  }

  #readTagged(tag: string, rest: string): boolean {
    const count = Number(/^(\d+) tests?\b/.exec(rest)?.[1] ?? NaN);
    if (tag === "RUN") {
      this.#test = { name: rest, lines: [] };
      return this.#isOpen = this.#hasRun = true;
    }
    if (tag.startsWith("=") && count >= 0) {
      this.#seconds += Number(/ \((\d+) ms total\)$/.exec(rest)?.[1] ?? 0) / 1000;
      this.#isOpen = false;
      return this.#hasRun = true;
    }
    if (tag.startsWith("-")) this.#suite = /^\d+ tests? from ([^\s,]+)(?:$|,)/.exec(rest)?.[1] ?? "";
    else if ((tag === "PASSED" || tag === "SKIPPED") && count >= 0) {
      const word = tag === "PASSED" ? "passed" : "skipped";
      this.#before[word] = this.#counts[word] = this.#before[word] + count;
    } else if (tag === "FAILED") return count >= 0 || this.#failed.has(rest.split(",", 1)[0]);
    else return tag === "SKIPPED" || tag === "DISABLED";
    return true;
  }

  /** Ends a binary that died. Its last words stay as they are, unless an assertion or a sanitizer is among them. */
  #abandon(): void {
    const test = this.#test;
    if (this.#isOpen) this.#crash = { running: test?.name };
    if (!test) return;
    this.#test = undefined;
    const id = test.name ?? this.#suite;
    const lines = new Set(test.lines);
    const reports = takeSanitizerReports(id, test.lines, (line) => lines.delete(line) && this.#host.claim(line));
    if ([...lines].some(({ text }) => ASSERTION.test(text)) && this.state !== "idle") this.#fail(id, [...lines]);
    for (const failure of reports) this.#failures.push(failure);
  }
}
