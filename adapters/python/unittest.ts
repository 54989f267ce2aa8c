import { readTraceback } from "../../src/formats/traces/python.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { toFault } from "./assertion.ts";

const THICK_RULE = "=".repeat(70);
const THIN_RULE = "-".repeat(70);
const TITLE = /^(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(.*)?|Doctest: .+)$/;
const RAN = /^Ran (\d+) tests? in (\d+\.\d+)s$/;
const VERDICT = /^(?:OK|FAILED|NO TESTS RAN)(?: \(([a-z][a-z=\d, ]*)\))?$/;

export function createReader(host: Host): Reader {
  return new UnittestReader(host);
}

class UnittestReader implements Reader {
  readonly #host: Host;
  readonly #reports: Report[] = [];
  #progress: Progress | undefined;
  #blocks: Block[] = [];
  /** The last four lines, oldest first: as many as the closing summary has. */
  readonly #recent: Line[] = [];
  #awaitsNext = false;
  /** A summary that a test may have printed. It counts only where no other does. */
  #doubted: { lines: Line[]; report: Report } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#blocks.length > 0 ? "record" : this.#progress || this.#awaitsNext ? "running" : "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.state !== "idle" && line.stream !== this.#recent.at(-1)?.stream) return false;
    if (this.state === "idle") {
      const [earlier] = this.#host.before();
      this.#recent.splice(0, 4, ...earlier ? [earlier] : []);
    }
    const previous = this.#recent.at(-1);
    if (this.#recent.push(line) > 4) this.#recent.shift();
    this.#awaitsNext = text === THICK_RULE;

    const title = TITLE.exec(text);
    const open = this.#blocks.at(-1);
    const followsSuccess = open?.kind === "UNEXPECTED SUCCESS" && !open.body;
    if (title && (previous?.text === THICK_RULE || followsSuccess)) return this.#openBlock(title, previous!);
    if (VERDICT.test(text) && this.#readSummary()) return true;
    if (open) {
      if (open.body) open.body.push(text);
      else if (text === THIN_RULE) open.body = [];
      return true;
    }
    if (!this.#progress && (Progress.opens(text) || (RAN.test(text) && previous?.text === THIN_RULE))) this.#begin();
    if (RAN.test(previous?.text ?? "")) return false;
    return this.#progress?.read(line, previous) ?? false;
  }

  finish(): Report[] {
    const progress = this.#progress;
    if (this.#doubted && this.#blocks.length === 0 && !progress?.running) {
      if (this.#reports.length > 0) return this.#reports;
      for (const line of this.#doubted.lines) this.#host.claim(line);
      return [this.#doubted.report];
    }
    if (!progress) return this.#reports;
    const failures = [...this.#failures(), ...progress.failures.slice(this.#blocks.length)];
    const running = progress.running && readFailure(progress.running, []).id;
    return [...this.#reports, { tool: "unittest", failures, unfinished: true, running }];
  }

  #begin(): void {
    this.#progress = new Progress(this.#host);
    this.#progress.readEarlier();
  }

  #openBlock([, kind, title]: RegExpExecArray, rule: Line): true {
    if (!this.#progress) this.#begin();
    if (this.#blocks.length === 0) this.#host.claim(rule);
    this.#blocks.at(-1)?.body?.pop();
    this.#blocks.push({ kind, title });
    return true;
  }

  #readSummary(): boolean {
    const [rule, ran, blank, verdict] = this.#recent.map(({ text }) => text);
    const [, total, seconds] = RAN.exec(ran ?? "") ?? [];
    if (!total || blank !== "" || verdict === undefined || !this.#progress) return false;
    const { counts, faults } = readCounts(VERDICT.exec(verdict)![1], Number(total), this.#blocks);
    if (faults < Math.max(this.#blocks.length, Math.sign(this.#progress.failures.length))) return false;

    this.#blocks.at(-1)?.body?.splice(rule === THIN_RULE ? -3 : -2);

    const { passedNames, tests } = this.#progress;
    const report: Report = {
      tool: "unittest",
      counts,
      verdict: total === "0" ? "no tests ran" : undefined,
      failures: this.#failures(),
      passedNames: passedNames.length === counts.passed ? passedNames : undefined,
      seconds: Number(seconds),
    };
    const lines = this.#recent.slice(rule === THIN_RULE ? 0 : 1);
    const isCertain = this.#blocks.length > 0 || (tests > 0 && tests === Number(total));
    this.#doubted = isCertain ? undefined : { lines, report };
    if (isCertain) this.#reports.push(report);
    if (isCertain && this.#blocks.length === 0) { for (const line of lines.slice(0, -1)) this.#host.claim(line); }
    this.#progress = undefined;
    this.#blocks = [];
    return isCertain;
  }

  #failures() {
    return this.#blocks.map(({ kind, title, body }) => {
      const failure = readFailure(title, body ?? []);
      return { ...failure, message: failure.message || kind };
    });
  }
}

/** What unittest prints about one test. */
interface Block {
  kind: string;
  title: string;
  /** Undefined while in the heading, which may hold a docstring. */
  body?: string[];
}

/** A test as unittest names it: `test_level (tests.StockTest.test_level) (item='bolt')`. */
const TEST_NAME = String.raw`([\w.]+) \(([\w.<>]*)\)((?: [[(].*)?)`;

const NAME = new RegExp(`^${TEST_NAME}$`);
const CAPTURED = /^Std(?:out|err):$/;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)?$/;

/** Reads what stands under a `FAIL:` or `ERROR:` line. */
function readFailure(title: string, body: readonly string[]): Failure {
  const captured = body.findIndex((line, index) => CAPTURED.test(line) && body[index - 1] === "");
  const output = captured < 0 ? [] : body.slice(captured).filter((line) => line !== "" && !CAPTURED.test(line));
  const traceback = captured < 0 ? body : body.slice(0, captured);
  const fault = toFault(
    readTraceback(traceback.filter((line) => !line.startsWith("ImportError: Failed to import test module: "))),
  );

  const [, method, path, subtest] = NAME.exec(title) ?? [];
  if (!method) return { ...fault, id: title, output };
  if (path.startsWith("unittest.loader._FailedTest")) return { ...fault, id: method, output };
  if (FIXTURE.test(method)) return { ...fault, id: path, phase: method, output };

  // Before Python 3.11 the path ended with the class.
  const owner = path.endsWith(`.${method}`) ? path.slice(0, -method.length - 1) : path;
  const module = `${owner.split(".").at(-2)}.py`;
  const testFile = fault.frames?.findLast(({ file, name }) => name === method || file.endsWith(module))?.file;
  const phase = fault.frames?.findLast(({ name }) => FIXTURE.test(name ?? ""))?.name;
  // The module is worth its tokens only where no file shows it.
  const suite = testFile ? owner.slice(owner.lastIndexOf(".") + 1) : owner;
  return { ...fault, id: `${suite}.${method}${subtest}`, testFile, phase, output };
}

const WORDS: Record<string, string> = {
  failures: "failed",
  "errors=1": "error",
  "unexpected successes=1": "unexpected success",
};
const CLASS_FIXTURE = /^(?:setUp|tearDown)(?:Class|Module) /;

/**
 * Reads `failures=1, skipped=2` and the number of tests that ran. `faults` is how many of them fail the run.
 * unittest does not count passing tests, so they are given only where they follow from the rest.
 */
function readCounts(list: string | undefined, ran: number, blocks: readonly Block[]) {
  const counts: Record<string, number> = {};
  let faults = 0;
  for (const part of list?.split(", ") ?? []) {
    const [word, count] = part.split("=");
    counts[WORDS[part] ?? WORDS[word] ?? word] = Number(count);
    if (word !== "skipped" && word !== "expected failures") faults += Number(count);
  }
  // Subtests fail many times in one test, and a class's fixture fails in none. A skip can be of either.
  const tests = blocks.map(({ title }) => title.split(")", 1)[0]).filter((title) => !CLASS_FIXTURE.test(title));
  if (counts.skipped || faults !== blocks.length) counts.run = ran;
  else counts.passed = ran - new Set(tests).size - (counts["expected failures"] ?? 0);
  return { counts, faults };
}

const DOTS = /^[.FEsxu]+$/;
const INDENTED_NAME = new RegExp(`^(?: {2})?${TEST_NAME}$`);
const RESULT = /^(?:ok|FAIL|ERROR|expected failure|unexpected success|skipped .*|)$/;
const DJANGO =
  /^(?:Found \d+ test\(s\)\.|(?:Creating|Destroying|Using existing|Preserving) test database for alias .*\.\.\.|System check identified no issues \(\d+ silenced\)\.)$/;
/** How many lines that tests printed may stand between two lines of progress. */
const LOOK_BACK = 200;
const FEW_NAMES = 20;

/** Follows the dots, or the line for each test of a verbose run. */
class Progress {
  /** How many tests were seen to begin. */
  tests = 0;
  running: string | undefined;
  readonly failures: Failure[] = [];
  readonly passedNames: string[] = [];
  readonly #host: Host;

  readonly #reasons = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Whether a line is a verbose run's, even with nothing before it. */
  static opens(text: string): boolean {
    const at = text.indexOf(" ... ");
    const name = at > 0 && INDENTED_NAME.exec(text.slice(0, at));
    return Boolean(name && name[2].includes(".") && /test|\.[A-Z]/.test(name[0]));
  }

  /** Dots, and tests with a docstring, show what they are only later. */
  readEarlier(): void {
    const earlier: Line[] = [];
    let known = 0;
    for (const line of this.#host.before()) {
      if (earlier.push(line) - known > LOOK_BACK) break;
      if (DOTS.test(line.text) || DJANGO.test(line.text) || INDENTED_NAME.test(line.text)) {
        known = earlier.length;
      }
    }
    let previous: Line | undefined;
    for (const line of earlier.slice(0, known).reverse()) {
      if (this.read(line, previous)) this.#host.claim(line);
      previous = line;
    }
  }

  read({ text }: Line, previous: Line | undefined): boolean {
    if (text === "" || DJANGO.test(text)) return true;

    if (DOTS.test(text)) {
      this.tests += text.length;
      for (const mark of text) {
        if (mark === "F" || mark === "E") this.failures.push({ id: "", message: mark === "F" ? "FAIL" : "ERROR" });
      }
      return true;
    }
    const at = text.lastIndexOf(" ... ");
    if (at < 0) return RESULT.test(text) && this.running !== undefined && this.#end(text);

    const result = text.slice(at + 5);
    const name = text.slice(0, at);
    const heading = !INDENTED_NAME.test(name) && previous && INDENTED_NAME.test(previous.text) ? previous : undefined;
    if (!heading && !INDENTED_NAME.test(name)) return false;
    this.running = (heading?.text ?? name).trim();
    if (!(heading?.text ?? name).startsWith(" ")) this.tests++;
    // A test's first print stands in the place of its result.
    const claimed = RESULT.test(result) && (result === "" || this.#end(result));
    if (claimed && heading) this.#host.claim(heading);
    return claimed;
  }

  #end(result: string): boolean {
    const title = this.running!;
    this.running = undefined;
    if (result === "ok" && this.passedNames.length < FEW_NAMES) this.passedNames.push(title.split(" ", 1)[0]);
    if (result === "FAIL" || result === "ERROR") this.failures.push(readFailure(title, [result]));
    // Why tests were skipped is said nowhere else, so the first line with each reason stays.
    if (!result.startsWith("skipped") || this.#reasons.has(result)) return true;
    this.#reasons.add(result);
    return false;
  }
}
