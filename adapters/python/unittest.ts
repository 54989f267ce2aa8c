// Python's unittest, and Django's runner, which is built on it.
import { parseTraceback } from "../../src/formats/traces/python.ts";
import { StatusLine } from "../kit/mod.ts";
import type { Diagnostic, Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { toFault } from "./assertion.ts";
import { DjangoSetUp, OPEN_MIGRATION } from "./django.ts";

const THICK_RULE = "=".repeat(70);
const THIN_RULE = "-".repeat(70);
const TITLE = /^(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(.*)?|Doctest: .+)$/;
const RAN = /^Ran (\d+) tests? in (\d+\.\d+)s$/;
const VERDICT = /^(OK|FAILED|NO TESTS RAN)(?: \(([a-z][a-z=\d, ]*)\))?$/;
/** A test as unittest names it: `test_level (tests.StockTest.test_level) (item='bolt')`. A subtest's is indented. */
const NAME = new RegExp(String.raw`^(?:${OPEN_MIGRATION.source}| {2})?([\w.]+) \(([\w.<>]*)\)((?: [[(].*)?)$`);
const DOTS = /^[.FEsxu]+$/;
const RESULT = /^(?:ok|FAIL|ERROR|expected failure|unexpected success|skipped .*|)$/;
const CAPTURED = /^Std(?:out|err):$/;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)?$/;
const CLASS_FIXTURE = /^(?:setUp|tearDown)(?:Class|Module) /;
const WORDS: Record<string, string> = {
  failures: "failed",
  "errors=1": "error",
  "unexpected successes=1": "unexpected success",
};
/** How many lines that tests printed may stand between two lines of progress. */
const LOOK_BACK = 200;
const FEW_NAMES = 20;
/** The closing summary is a rule, `Ran …`, a blank line and the verdict. */
const SUMMARY_LINES = 4;

/** What unittest prints about one test, from the line after its title. */
interface Block {
  kind: string;
  title: string;
  lines: string[];
}

export function createReader(host: Host): Reader {
  return new UnittestReader(host);
}

class UnittestReader implements Reader {
  readonly #host: Host;
  readonly #django: DjangoSetUp;
  readonly #setUpStep: StatusLine;
  #progress: Progress | undefined;
  #blocks: Block[] = [];
  /** The latest lines, oldest first. */
  #recent: Line[] = [];
  #awaitsNext = false;
  #hasReported = false;
  /** A summary that a test may have printed. It counts only where no other does. */
  #doubted: { lines: Line[]; report: Report } | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#django = new DjangoSetUp(host);
    this.#setUpStep = new StatusLine(host);
  }

  get state(): ReaderState {
    return this.#blocks.length > 0 ? "record" : this.#progress || this.#awaitsNext ? "running" : "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#django.holds(text)) return this.#takeSetUp(line);
    if (this.state !== "idle" && line.stream !== this.#recent.at(-1)?.stream) return false;
    if (this.state === "idle") {
      const [earlier] = this.#host.before();
      this.#recent = earlier ? [earlier] : [];
    }
    const previous = this.#recent.at(-1);
    this.#recent.push(line);
    if (this.#recent.length > SUMMARY_LINES) this.#recent.shift();
    this.#awaitsNext = text === THICK_RULE;

    const title = TITLE.exec(text);
    const open = this.#blocks.at(-1);
    const followsSuccess = open?.kind === "UNEXPECTED SUCCESS" && open.lines.length === 0;
    if (title && (previous?.text === THICK_RULE || followsSuccess)) return this.#openBlock(title, previous!);
    if (VERDICT.test(text) && this.#readSummary()) return true;
    if (open) {
      open.lines.push(text);
      return true;
    }
    if (Progress.opens(text) || (RAN.test(text) && previous?.text === THIN_RULE)) this.#begin();
    if (RAN.test(previous?.text ?? "")) return false;
    return this.#progress?.read(line, previous) ?? false;
  }

  finish(): void {
    const progress = this.#progress;
    const { partial } = this.#host;
    if (this.#doubted && this.#blocks.length === 0 && !progress?.running) {
      if (this.#hasReported) return;
      for (const line of this.#doubted.lines) this.#host.claim(line);
      this.#host.report(this.#doubted.report);
    } else if (progress) {
      const failures = [...this.#failures(), ...progress.failures.slice(this.#blocks.length).filter(({ id }) => id)];
      const running = progress.running && readFailure(progress.running, []).id;
      const errors = progress.failures.filter(({ message }) => message === "ERROR").length;
      const seen = { failed: progress.failures.length - errors, errors, passed: progress.passed };
      const ending = { seen, ...partial ? { partial } : { running } };
      this.#host.report({ tool: "unittest", failures, diagnostics: progress.skips, unfinished: true, ...ending });
    }
  }

  /** Until a test has run, the latest step stays, to show how far the set-up came. */
  #takeSetUp(line: Line): boolean {
    if (this.#progress || this.#hasReported || this.#doubted) return true;
    this.#setUpStep.show(line);
    return false;
  }

  #begin(): void {
    if (this.#progress) return;
    this.#progress = new Progress(this.#host);
    this.#progress.readEarlier();
    this.#setUpStep.clear();
  }

  #openBlock([, kind, title]: RegExpExecArray, rule: Line): true {
    this.#begin();
    if (this.#blocks.length === 0) this.#host.claim(rule);
    this.#blocks.at(-1)?.lines.pop();
    this.#blocks.push({ kind, title, lines: [] });
    return true;
  }

  /** Returns whether the latest lines are certain to be this run's summary. */
  #readSummary(): boolean {
    const progress = this.#progress;
    const { partial } = this.#host;
    // `grep` removes the blank line.
    const ranAt = this.#recent.findLastIndex(({ text }) => RAN.test(text));
    const between = this.#recent.slice(ranAt + 1, -1);
    if (!progress || ranAt < 0 || between.some(({ text }) => text !== "") || (!partial && between.length === 0)) {
      return false;
    }
    const [, total, seconds] = RAN.exec(this.#recent[ranAt].text)!;
    const [, verdict, list] = VERDICT.exec(this.#recent.at(-1)!.text)!;
    const ran = Number(total);
    const { counts, faults } = readCounts(list, ran, this.#blocks);
    if (faults < Math.max(this.#blocks.length, Math.sign(progress.failures.length))) return false;

    const lines = this.#recent.slice(this.#recent[ranAt - 1]?.text === THIN_RULE ? ranAt - 1 : ranAt, -1);
    this.#blocks.at(-1)?.lines.splice(-lines.length);
    const namesAreWhole = progress.passedNames.length === (counts.passed ?? ran - (counts.skipped ?? 0) - faults);
    const report: Report = {
      tool: "unittest",
      counts,
      // Counts without `passed` do not say that the run did.
      verdict: ran === 0 ? "no tests ran" : verdict === "OK" && !counts.passed ? verdict : undefined,
      // Where a filter has removed the blocks, the progress lines still name the failures.
      failures: this.#blocks.length > 0 ? this.#failures() : progress.failures.filter(({ id }) => id),
      diagnostics: progress.skips,
      passedNames: namesAreWhole ? progress.passedNames : undefined,
      seconds: Number(seconds),
    };
    const isCertain = this.#blocks.length > 0 || Boolean(partial) || (ran > 0 && progress.tests === ran);
    this.#doubted = isCertain ? undefined : { lines: [...lines, this.#recent.at(-1)!], report };
    this.#progress = undefined;
    this.#blocks = [];
    if (!isCertain) return false;
    for (const line of [...lines, this.#recent.at(-1)!]) this.#host.claim(line);
    this.#host.report(report);
    this.#hasReported = true;
    return true;
  }

  #failures(): Failure[] {
    return this.#blocks.map(({ kind, title, lines }) => {
      const rule = lines.indexOf(THIN_RULE);
      const failure = readFailure(title, lines.slice(rule + 1), this.#host.root);
      // Above the rule stands the test's docstring, which cannot be told from another program's line.
      const heading = lines.slice(0, Math.max(0, rule)).filter((line) => !this.#progress?.docstrings.has(line));
      return { ...failure, message: failure.message || kind, output: [...heading, ...failure.output ?? []] };
    });
  }
}

/** Reads what stands under a `FAIL:` or `ERROR:` line. */
function readFailure(title: string, body: readonly string[], root?: string): Failure {
  const captured = body.findIndex((line, index) => CAPTURED.test(line) && body[index - 1] === "");
  const output = captured < 0 ? [] : body.slice(captured).filter((line) => line !== "" && !CAPTURED.test(line));
  const traceback = (captured < 0 ? body : body.slice(0, captured))
    .filter((line) => !line.startsWith("ImportError: Failed to import test module: "));
  const fault = { ...toFault(parseTraceback(traceback), root), output };

  const [, method, path, subtest] = NAME.exec(title) ?? [];
  if (!method) return { ...fault, id: title };
  if (path.startsWith("unittest.loader._FailedTest")) return { ...fault, id: method };
  if (FIXTURE.test(method)) return { ...fault, id: path, phase: method };

  // Before Python 3.11 the path ended with the class.
  const owner = path.endsWith(`.${method}`) ? path.slice(0, -method.length - 1) : path;
  const module = `${owner.split(".").at(-2)}.py`;
  const testFile = fault.frames?.findLast(({ file, name }) => name === method || file.endsWith(module))?.file;
  const phase = fault.frames?.findLast(({ name }) => FIXTURE.test(name ?? ""))?.name;
  // A file that was run as a script takes its tests' names without a module.
  return { ...fault, id: `${owner.replace(/^__main__\./, "")}.${method}${subtest}`, testFile, phase };
}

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

/** Follows the dots, or the line for each test of a verbose run. */
class Progress {
  /** How many tests were seen to begin. */
  tests = 0;
  passed = 0;
  running: string | undefined;
  readonly failures: Failure[] = [];
  readonly passedNames: string[] = [];
  /** The first test that was skipped for each reason. */
  readonly skips: Diagnostic[] = [];
  /** Those of the tests that did not pass. */
  readonly docstrings = new Set<string>();
  readonly #host: Host;
  readonly #reasons = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Whether a line is a verbose run's, even with nothing before it. */
  static opens(text: string): boolean {
    const at = text.indexOf(" ... ");
    const name = at > 0 && NAME.exec(text.slice(0, at));
    return Boolean(name && name[2].includes(".") && /test|\.[A-Z]/.test(name[0]));
  }

  /** Dots, and tests with a docstring, show what they are only later. */
  readEarlier(): void {
    const earlier: Line[] = [];
    let known = 0;
    for (const line of this.#host.before()) {
      earlier.push(line);
      if (earlier.length - known > LOOK_BACK) break;
      if (DOTS.test(line.text) || NAME.test(line.text)) known = earlier.length;
    }
    // `tail` may have cut between a test's name and its docstring.
    const orphan = this.#host.partial ? earlier[known] : undefined;
    if (orphan?.text.endsWith(" ... ok")) this.#host.claim(orphan);
    let previous: Line | undefined;
    for (const line of earlier.slice(0, known).reverse()) {
      if (this.read(line, previous)) this.#host.claim(line);
      previous = line;
    }
  }

  read({ text }: Line, previous: Line | undefined): boolean {
    if (text === "") return true;
    if (DOTS.test(text)) {
      this.tests += text.length;
      for (const mark of text) {
        if (mark === ".") this.passed++;
        if (mark === "F" || mark === "E") this.failures.push({ id: "", message: mark === "F" ? "FAIL" : "ERROR" });
      }
      return true;
    }
    const at = text.lastIndexOf(" ... ");
    if (at < 0) {
      const endsTest = RESULT.test(text) && this.running !== undefined;
      if (endsTest) this.#end(text);
      return endsTest;
    }

    const result = text.slice(at + " ... ".length);
    const name = text.slice(0, at);
    const heading = !NAME.test(name) && previous && NAME.test(previous.text) ? previous : undefined;
    if (!heading && !NAME.test(name)) return false;
    const title = (heading?.text ?? name).replace(OPEN_MIGRATION, "");
    this.running = title.trim();
    if (!title.startsWith(" ")) this.tests++;
    if (heading && result !== "ok") this.docstrings.add(name);
    // A test's first print stands in the place of its result.
    if (!RESULT.test(result)) return false;
    if (result !== "") this.#end(result);
    if (heading) this.#host.claim(heading);
    return true;
  }

  #end(result: string): void {
    const title = this.running!;
    const [method] = title.split(" ", 1);
    this.running = undefined;
    if (result === "ok") this.passed++;
    if (result === "ok" && this.passed <= FEW_NAMES) this.passedNames.push(method);
    if (result === "FAIL" || result === "ERROR") this.failures.push(readFailure(title, [result]));
    if (!result.startsWith("skipped") || this.#reasons.has(result)) return;
    this.#reasons.add(result);
    this.skips.push({ severity: "note", message: `${method} ${result.replace(/ (["'])(.*)\1$/, ": $2")}` });
  }
}
