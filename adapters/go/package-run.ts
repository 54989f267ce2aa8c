import { findGluedPanic, findGoCrash, findGoTest, parseGoCrash } from "../../src/formats/traces/go.ts";
import type { Trace } from "../../src/formats/traces/trace.ts";
import { linesBefore } from "../kit/mod.ts";
import type { Failure, Host, Line } from "../types.ts";
import { GinkgoSuites, withoutMarks } from "./ginkgo-suites.ts";
import { claimLaterPrints, claimLoggedLines, traceIndexes, UNCLAIMED_LINES } from "./prints.ts";
import { isRaceFence, Races } from "./races.ts";
import { asOutput, hasAssertion, hasCall, isLogLine, parseTestLog, stoppedParent } from "./test-log.ts";

const EVENT = /^=== (RUN|PAUSE|CONT|NAME)(?: +(\S+))? *$/;
const RESULT = /^--- (PASS|FAIL|SKIP): (\S+)(?: \([\d.]+ ?s(?:econds)?\))?$/;
/** A line of the testing package that a print without a final newline has pushed to the right. */
const GLUED_MARK = /(?:=== (?:RUN|PAUSE|CONT|NAME) +\S+|--- (?:PASS|FAIL|SKIP): \S+ \([\d.]+s\))$/;
const VERBOSE = /^--?(?:test\.)?v(?:=true)?$/;
const RUN = "=== RUN   ";
const PASS = "--- PASS: ";
const SUBTEST_PASS = `    ${PASS}`;
const NOTHING: readonly Line[] = [];
const EXIT = /^(?:exit status \S+|signal: [\w /()]+)$/;
const RECOVERY = /^(?:tRunner|fRunner|runExample)\.func/;
const RUNNING_TEST = /^\t\t(\S+) \([\dhms.]+\)$/;
/** The testing package does not end this line, so the panic that kills the binary starts on it. */
const CLEANUP_PANIC = /^ +cleanup panicked with .*panic: /;
const LONG_OUTPUT = 12;
const RACE_NOTICE = /^ {4}testing\.go:\d+: race detected during execution of test$/;

interface FailedTest {
  name: string;
  /** The column of its `--- FAIL` line. */
  indent: number;
  lines: string[];
  failedChild?: FailedTest;
  race?: Omit<Failure, "id">;
  /** It ran a Ginkgo suite whose failed specs have been read. */
  ranSuite: boolean;
}

/** Is told of each test that did not fail, with the unclaimed lines that it wrote and the column of its result. */
export type OnPass = (
  name: string,
  status: "PASS" | "SKIP",
  lines: readonly Line[],
  indent: number,
  ranSuite: boolean,
) => void;

/** Reads what one package's test binary prints. */
export class PackageRun {
  readonly #host: Host;
  readonly #onPass: OnPass;
  readonly #races: Races;
  readonly #suites: GinkgoSuites;
  /** Under `-v`: the tests without a result yet, and their lines, which stay unclaimed until there is one. */
  readonly #open = new Map<string, Line[]>();
  readonly #failed: FailedTest[] = [];
  /** The failed tests that indented lines may belong to, outermost first. */
  #nesting: FailedTest[] = [];
  /** The first failed subtest of each test that has no result yet. In text made from JSON, subtests end first. */
  readonly #failedChildren = new Map<string, FailedTest>();
  readonly #glued = new WeakSet<Line>();
  /** A top-level test that has only been announced. It enters `#open` unless the very next line says that it passed. */
  #announced: string | undefined;
  /** The test that the binary is writing for. */
  #writer: string | undefined;
  /** The top-level test that has to end or pause before another can start. */
  #blocker: string | undefined;
  /** The blocker prints the output of another test run. */
  #echoes = false;
  #inExample = false;
  #hasBegun = false;
  /** The binary's closing `PASS` or `FAIL`. */
  #verdict: string | undefined;
  /** How many lines came after the last failure, and so were those of passing tests. */
  #printedByOthers = 0;
  /** The next failed test is the one that ran a Ginkgo suite, whose specs have said why. */
  #followsFailedSuite = false;
  /** Under `-v`: the test that ran a suite. Its specs are counted in its place. */
  #suiteTest: string | undefined;

  constructor(host: Host, onPass: OnPass) {
    this.#host = host;
    this.#onPass = onPass;
    this.#races = new Races(host);
    this.#suites = new GinkgoSuites(host, (explainsFailure) => this.#endSuite(explainsFailure));
  }

  get isUnfinished(): boolean {
    return this.#suites.isRunning || (this.#hasBegun && !this.#verdict);
  }

  /** The counts of the Ginkgo specs that did not fail, once a suite has ended. */
  get specCounts(): Record<string, number> | undefined {
    return this.#suites.counts;
  }

  get hasPassed(): boolean {
    return this.#verdict === "PASS";
  }

  get isInsideTest(): boolean {
    return this.#announced !== undefined || this.#open.size > 0 || this.#nesting.length > 0 || this.#races.isReading ||
      this.#suites.isReading;
  }

  get runningTest(): string | undefined {
    return this.#announced ?? this.#writer;
  }

  /** Whether a line that gives a package's result can be this one's, and not a test's own output. */
  canEnd(hasFailed: boolean): boolean {
    if (this.#host.partial) return true;
    if (this.#open.size === 0) return hasFailed || this.#failed.length === 0 || this.#verdict !== undefined;
    // A binary that dies in a test never gets to its own `FAIL`.
    const [previous] = this.#host.before();
    return hasFailed && !this.#echoes && previous?.text !== "FAIL";
  }

  /**
   * Reads the two lines of a test that passes, without a pattern: nearly all lines of a large run are these.
   * It has to see each line before the other methods do.
   */
  readQuickly(text: string): boolean {
    const name = this.#announced;
    if (name === undefined) {
      if (this.#open.size > 0) return this.#readSubtest(text);
      if (this.isInsideTest || !text.startsWith(RUN) || text.includes("/") || text.includes(" ", RUN.length)) {
        return false;
      }
      this.#announced = text.slice(RUN.length);
      this.#hasBegun = true;
      this.#verdict = undefined;
      return true;
    }
    this.#announced = undefined;
    const passed = text.startsWith(PASS) && text.startsWith(name, PASS.length) &&
      text.startsWith(" (", PASS.length + name.length) && text.endsWith("s)");
    if (passed) this.#onPass(name, "PASS", NOTHING, 0, false);
    else this.#readEvent("RUN", name);
    return passed;
  }

  /** The quick way for the start of a subtest of the running test, and for the pass of any open one. */
  #readSubtest(text: string): boolean {
    if (this.#nesting.length > 0 || this.#races.isReading) return false;
    if (text.startsWith(RUN)) {
      const parent = this.#blocker ?? "";
      const isChild = text[RUN.length + parent.length] === "/" && text.startsWith(parent, RUN.length);
      if (!isChild || text.includes(" ", RUN.length)) return false;
      this.#writer = text.slice(RUN.length);
      this.#open.set(this.#writer, []);
      return true;
    }
    if (!text.startsWith(SUBTEST_PASS) || !text.endsWith("s)")) return false;
    const name = text.slice(SUBTEST_PASS.length, text.lastIndexOf(" ("));
    return this.#open.has(name) && this.#readResult("PASS", name, SUBTEST_PASS.length - PASS.length, false);
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#races.read(line)) return false;
    const isGinkgos = this.#suites.read(line);
    if (isGinkgos !== undefined) {
      this.#nesting = [];
      return isGinkgos;
    }
    if (this.#readMark(text)) return true;
    const glued = text.search(GLUED_MARK);
    if (glued > 0 && this.#readGluedMark(line, glued)) return false;
    if ((text === "PASS" || text === "FAIL") && (this.#hasBegun || this.specCounts) && this.#open.size === 0) {
      this.#verdict = text;
      // Benchmarks go on after a failure, and their results were asked for.
      const last = this.#failed.at(-1);
      if (last && !last.name.startsWith("Benchmark")) this.#printedByOthers += claimLaterPrints(this.#host);
      this.#nesting = [];
      return true;
    }
    if (CLEANUP_PANIC.test(text)) this.#nesting = [];
    if (this.#readFailureBody(text)) return true;
    const written = this.#open.get(this.#writer!);
    if (!written || isRaceFence(line)) return false;
    written.push(line);
    if (written.length > UNCLAIMED_LINES) this.#host.claim(written.at(-UNCLAIMED_LINES - 1)!);
    return false;
  }

  /** How many printed lines were claimed and are in no failure. */
  get omitted(): number {
    return [...this.#open.values()].reduce(
      (sum, { length }) => sum + Math.max(0, length - UNCLAIMED_LINES),
      this.#printedByOthers,
    );
  }

  /** The failures of each failed test so far. */
  flush(): Failure[][] {
    this.#suites.closeEntry();
    // Parents come first, since they hand their lines down.
    const byDepth = this.#failed.toSorted((a, b) => a.name.length - b.name.length);
    const stoppers = this.#failed.filter(({ lines }) => stoppedParent(lines));
    const wasStopped = (test: FailedTest) => stoppers.some(({ name }) => name.startsWith(`${test.name}/`));
    const failures = new Map(byDepth.map((test) => [test, toFailures(test, wasStopped(test))]));
    const tests = this.#failed.map((test) => failures.get(test)!).filter(({ length }) => length > 0);
    return [...this.#suites.failures.map((spec) => [spec]), ...tests];
  }

  /** The same for a package that is reported as failed, with the crash or exit that ended it. */
  fail(name: string): Failure[][] {
    const tail = this.#open.get(this.#writer!)?.slice() ?? linesBefore(this.#host);
    const exit = EXIT.test(tail.at(-1)?.text ?? "") ? tail.pop() : undefined;
    if (exit) this.#host.claim(exit);
    const texts = tail.map(({ text }) => withoutMarks(text));
    const crashStart = findGoCrash(texts);
    if (crashStart >= 0) return this.#withCrash(name, tail.slice(crashStart));
    const glued = this.#verdict ? undefined : findGluedPanic(texts);
    if (glued) return this.#withCrash(name, tail.slice(glued.index), glued.column);

    const failures = this.flush();
    // A print without a final newline runs into the verdict, and a filter may have removed it.
    const isComplete = tail.at(-1)?.text.endsWith("FAIL") || (this.#host.partial && !exit);
    if (isComplete) this.#verdict ??= "FAIL";
    if (this.#verdict === "FAIL" && (failures.length > 0 || this.#host.partial)) return failures;
    const output = asOutput(this.#claimLines(this.#writer).filter((text) => text !== exit?.text));
    const message = exit?.text ??
      (this.#verdict === "PASS" ? "FAIL after its tests passed" : "FAIL: the test binary exited");
    return [...failures, [{ id: this.#writer ?? name, message, output, ...this.#races.take() }]];
  }

  /** The crash starts at `column` of the first line. */
  #withCrash(name: string, lines: Line[], column = 0): Failure[][] {
    this.#hasBegun = true;
    const [first, ...rest] = this.#claim(lines).map(withoutMarks);
    const { test, ...crash } = blameTest(parseGoCrash([first.slice(column), ...rest]));
    // The testing package has just reported a test whose panic it caught.
    const wasCaught = crash.frames.some(({ name }) => RECOVERY.test(name!));
    const caught = wasCaught ? this.#takeLastFailed() : undefined;
    const writer = this.#writer;
    const id = caught?.name ?? (writer && (!test || writer.startsWith(`${test}/`)) ? writer : test) ?? name;
    const failures = this.flush();
    const written = caught?.lines ?? this.#claimLines(id, new Set(lines));
    return [...failures, [{ id, ...crash, output: asOutput([...written, first.slice(0, column).trim()]) }]];
  }

  #endSuite(explainsFailure: boolean): void {
    this.#followsFailedSuite = explainsFailure;
    this.#suiteTest = this.#writer;
    if (!explainsFailure) return;
    // The failed specs have taken their prints. Those of the others stay where they are.
    const written = this.#open.get(this.#writer!)?.splice(0) ?? [];
    this.#printedByOthers += Math.max(0, written.length - UNCLAIMED_LINES);
  }

  /** Takes the innermost test of the last failure. */
  #takeLastFailed(): FailedTest | undefined {
    const index = this.#failed.findLastIndex(({ failedChild }) => !failedChild);
    return index < 0 ? undefined : this.#failed.splice(index, 1)[0];
  }

  /** Reads a line with which the testing package starts, switches or ends a test. */
  #readMark(text: string, isGlued = false): boolean {
    const indent = Math.max(0, text.search(/[^ ]/));
    const event = EVENT.exec(text);
    const result = event ? null : RESULT.exec(text.slice(indent));
    const isMark = event
      ? this.#readEvent(event[1], event[2])
      : result && this.#readResult(result[1], result[2], indent, isGlued);
    if (!isMark) return false;
    this.#hasBegun = true;
    this.#verdict = undefined;
    return true;
  }

  /** The line stays unclaimed for the sake of the print, which belongs to the test that was writing. */
  #readGluedMark(line: Line, start: number): boolean {
    if (line.text.startsWith("    ") || this.#nesting.length > 0 && this.#inExample) return false;
    const written = this.#open.get(this.#writer!);
    written?.push(line);
    this.#glued.add(line);
    const isMark = this.#readMark(line.text.slice(start), true);
    if (isMark) this.#host.replace(line, line.text.slice(0, start));
    else {
      written?.pop();
      this.#glued.delete(line);
    }
    return isMark;
  }

  #readEvent(event: string, name: string): boolean {
    if (event === "RUN") {
      const [topLevel] = (name ?? "").split("/", 1);
      if (
        !name ||
        (this.#blocker !== undefined && !this.#host.partial && !(name !== topLevel && this.#open.has(topLevel)))
      ) {
        this.#echoes = this.#blocker !== undefined;
        return false;
      }
      if (name === topLevel) this.#blocker = name;
      this.#open.set(name, []);
    } else if (!this.#open.has(name)) return this.#host.partial || (this.#open.size === 0 && this.#hasBegun);
    if (event === "PAUSE" && name === this.#blocker) this.#blocker = undefined;
    this.#writer = event === "PAUSE" && name.includes("/") ? name.slice(0, name.lastIndexOf("/")) : name;
    this.#nesting = [];
    return true;
  }

  #readResult(status: string, name: string, indent: number, isGlued: boolean): boolean {
    const lines = this.#open.get(name);
    if (!lines && !this.#isUnannouncedResult(name, status, indent, isGlued)) return false;

    while (this.#nesting.length > 0 && this.#nesting.at(-1)!.indent >= indent) this.#nesting.pop();
    if (status === "FAIL") this.#addFailure(name, indent);
    else this.#onPass(name, status as "PASS" | "SKIP", lines ?? NOTHING, indent, name === this.#suiteTest);
    this.#open.delete(name);
    if (name === this.#blocker) this.#blocker = undefined;
    this.#echoes = false;
    if (!this.#open.has(this.#writer!)) this.#writer = undefined;
    return true;
  }

  /** Without `-v`, and in a log that begins halfway, no `=== RUN` line comes first. */
  #isUnannouncedResult(name: string, status: string, indent: number, isGlued: boolean): boolean {
    const { args, partial } = this.#host;
    const isTest = /^(?:Test|Example|Fuzz|Benchmark)/.test(name);
    if (partial) return isTest;
    // Only under `-v` does Go report a test that passed.
    if (status === "PASS" && args && !this.#host.mentions(VERBOSE)) return false;
    const parent = this.#nesting.findLast((test) => test.indent < indent);
    if (parent) return indent === parent.indent + 4 && name.startsWith(parent.name);
    return isTest && this.#open.size === 0 && (isGlued ? Boolean(args) : indent === 0 || name.includes("/"));
  }

  #addFailure(name: string, indent: number): void {
    const test: FailedTest = {
      name,
      indent,
      lines: [],
      failedChild: this.#failedChildren.get(name),
      ranSuite: this.#followsFailedSuite,
    };
    this.#followsFailedSuite = false;
    this.#failedChildren.delete(name);
    const lines = this.#open.get(name);
    const written = !lines ? this.#claimUnattributed() : isOwnReport(lines) ? [] : this.#claimLines(name);
    for (const text of written) this.#addLine(test, text);
    const parent = this.#nesting.at(-1);
    if (parent) parent.failedChild ??= test;
    // A subtest's own name may hold slashes, so each shorter path may be its parent.
    for (let end = name.indexOf("/"); !parent && end > 0; end = name.indexOf("/", end + 1)) {
      if (!this.#failedChildren.has(name.slice(0, end))) this.#failedChildren.set(name.slice(0, end), test);
    }
    this.#nesting.push(test);
    this.#failed.push(test);
    this.#inExample = false;
  }

  #readFailureBody(printed: string): boolean {
    const innermost = this.#nesting.at(-1);
    if (!innermost) return false;
    // Before Go 1.11 a test's log was indented with tabs.
    const text = this.#inExample ? printed : printed.replace(/^\t\t?/, (tabs) => "    ".repeat(tabs.length));
    this.#inExample ||= text === "got:" && innermost.name.startsWith("Example");
    const depth = text.search(/[^ ]|$/);
    const owner = this.#inExample ? innermost : this.#nesting.findLast(({ indent }) => indent + 4 <= depth);
    if (owner) this.#addLine(owner, text.slice(owner.indent));
    else if (text !== "") this.#nesting = [];
    return Boolean(owner);
  }

  #addLine(test: FailedTest, text: string): void {
    if (!RACE_NOTICE.test(text)) test.lines.push(text);
    else test.race = this.#races.take() ?? test.race ?? { message: text.slice(text.indexOf("race")) };
  }

  /** Without `-v` nothing says who printed what, but a stack trace or a long log just before a failure goes with it. */
  #claimUnattributed(): string[] {
    const before = linesBefore(this.#host);
    // Under `-v` a test's log stands above its result, and `tail` may have cut off the line that announced it.
    if (this.#host.partial && this.#host.mentions(VERBOSE) && isLogLine(before.at(0)?.text ?? "", true)) {
      return this.#claim(before);
    }
    const logged = claimLoggedLines(this.#host, before).map(({ text }) => text);
    const traces = this.#claim(traceIndexes(before.map(({ text }) => text)).map((index) => before[index]));
    return logged.length > 0 ? ["logged by this test or those before it:", ...logged, ...traces] : traces;
  }

  #claimLines(name: string | undefined, except?: Set<Line>): string[] {
    return this.#claim(this.#open.get(name!)?.filter((line) => !except?.has(line)) ?? []);
  }

  #claim(lines: readonly Line[]): string[] {
    for (const line of lines) this.#host.claim(line);
    return lines.map((line) => this.#glued.has(line) ? line.text.replace(GLUED_MARK, "") : line.text);
  }
}

/** Frameworks such as GoConvey print their whole report from within one test. That is better left as it is. */
function isOwnReport(lines: readonly Line[]): boolean {
  return lines.length > LONG_OUTPUT && lines.length <= UNCLAIMED_LINES &&
    !lines.some(({ text }) => isLogLine(text, false));
}

/** A test that failed only through a subtest is no failure of its own, and hands its lines down. */
function toFailures({ name, lines, failedChild, race, ranSuite }: FailedTest, wasStopped: boolean): Failure[] {
  if (ranSuite && !race && lines.length === 0) return [];
  if (race && !(failedChild && !race.file)) return [{ id: name, ...race, output: asOutput(lines) }];
  const failedItself = !failedChild || hasAssertion(lines) || (wasStopped && hasCall(lines));
  if (failedItself) return parseTestLog(lines).map((failure) => ({ id: name, ...failure }));
  failedChild.lines = [...asOutput(lines), ...failedChild.lines];
  return [];
}

/** Finds the test that a crash names: the only one in a timeout's list, or else the one on the stack. */
function blameTest({ details = [], ...crash }: Trace): Trace & { test?: string } {
  const running = details.flatMap((text) => RUNNING_TEST.exec(text)?.[1] ?? []);
  const innermost = running.filter((name, index) => !running[index + 1]?.startsWith(`${name}/`));
  if (innermost.length !== 1) return { ...crash, details, test: findGoTest(crash.frames) };
  const others = details.filter((text) => text !== "\trunning tests:" && !RUNNING_TEST.test(text));
  return { ...crash, details: others, test: innermost[0] };
}
