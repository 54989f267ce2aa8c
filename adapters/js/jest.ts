import { isFrame, parseFrame, withoutExcerpts, withoutLibraryFrames } from "../../src/formats/traces/node.ts";
import { firstOwnFrame } from "../../src/formats/traces/trace.ts";
import { dedent, type Holds, type Log, parseCounts } from "../kit/mod.ts";
import type { Failure, Frame, Host, Line, Reader } from "../types.ts";
import { asksForCoverage, isCoverageRow } from "./coverage.ts";
import { type ErrorText, readError } from "./error.ts";
import { indentOf, inProject, parseSeconds, RunnerReader, TestTree } from "./runner.ts";

const SUITE = /^(?:(PASS|FAIL)| (PASS|FAIL) ) (?!.* > )(.+\.(?:[cm]?[jt]sx?|vue|coffee))(?: \([^()]{1,60}\)){0,2}$/;
const SUITE_BEHIND_PRINT = /(?<=.)(?:PASS|FAIL) \S{1,300}\.[cm]?[jt]sx?(?: \([^()]{1,60}\)){0,2}$/;
/** Any script may say that a file passed or failed. */
const TEST_FILE = /test|spec/i;
const TEST = /^(?: {2})+(?:([✓√])|([✕×])|○ (skipped)|✎ todo) (.*)$/;
const PASSED = /^ {2,}✓ /;
const DURATION = / \([\d.]+ m?s\)$/;
/** A suite without a title leaves only its `›`. */
const FAILURE = /^ {2}● (?: › )*(\S.*)$/;
/** A test that fails early also misses the assertions that it announced. */
const ANNOUNCED = /^expect\.(?:assertions\(\d+\)|hasAssertions\(\))$/;
const MISUSE = /^ {2}● {2}((?:process\.exit called with|Cannot log after tests are done).*)$/;
const CONSOLE = /^ {2}(?: {2})?console\.(\w+)$/;
const SUITE_NOISE = /^ › \d+ snapshots? (?:failed|obsolete|written|updated|removed)\.$|^ {3}• /;
const RUN_NOISE = /^(?:Snapshot Summary$| › \d+ snapshots? failed from \d+ test suite)/;
const CLOSING = /^(?:Ran all test suites|Force exiting Jest: Have you considered |$)/;
const TOTAL = /^(Test Suites|Tests|Snapshots|Time): +(\d.*)$/;
const QUOTED_TEST_START = /^ +(?:> +)?(\d+) \| *(?:test|it)[.(]/;
/** Where the start of a failed test is not quoted, a log this many lines above the failure is taken to be its own. */
const LOG_REACH = 12;

/** A test file, from its `PASS` or `FAIL` line on. */
interface Suite {
  /** Its path, after the project's name if it has one. */
  title: string;
  failures: Failure[];
  /** The lines of those failures, which the recap repeats. */
  lines: Set<string>;
}

/** Messages of Babel and ts-jest, which hold their place. */
const PLACED = [
  /^(?<kind>SyntaxError: )(?<file>.{1,500}?): (?<reason>.*\((?<line>\d+):\d+\):?)$/,
  /^(?<file>\S+):(?<line>\d+):\d+ - (?<reason>error TS\d+: .*)$/,
];

export function createReader(host: Host): Reader {
  return new JestReader(host);
}

class JestReader extends RunnerReader {
  protected readonly tool = "jest";
  #suites = new Map<string, Suite>();
  #suite: Suite | undefined;
  /** Stands for the file whose result comes next: a verbose run prints logs as they are written. */
  #upcoming: { suite?: Suite } = {};
  /** The tests that a verbose run marks as failed, by name. Their full text, if it is seen, replaces them. */
  #listed = new Map<string, Failure>();
  #tree = new TestTree();
  /** The line of its file at which each failed test starts, as far as can be told. */
  readonly #starts = new WeakMap<Failure, number>();
  #inRecap = false;
  #passedSuites = 0;
  /** The titles of the files that are marked as failed. */
  #failedSuites = new Set<string>();
  #omittedRows = 0;
  #totals = new Map<string, { line: Line; value: string }>();

  protected readLine(line: Line): boolean {
    const { text } = line;
    // Most lines of a long run are this one, so it comes first.
    if (!this.run.keepsNames && !this.run.counts && this.#tree.gap.length === 0 && PASSED.test(text)) {
      this.run.passed("");
      return true;
    }
    const suite = SUITE.exec(text);
    const isNamed = suite && (this.awake || this.host.args || TEST_FILE.test(suite[3]));
    if (!this.#isUnderWay && (isNamed ? this.host.partial : this.#isMidRun(text))) return this.#resume(line);
    if (isNamed) return this.#startSuite(suite[3].trim().replace(/ {2,}/g, " "), suite[1] ?? suite[2]);
    const method = CONSOLE.exec(text)?.[1];
    if (method) return this.#readLog(line, method);
    const misuse = MISUSE.exec(text)?.[1];
    if (misuse) return this.#readMisuse(line, misuse);
    const total = TOTAL.exec(text);
    if (total) return this.#readTotal(line, total[1], total[2]);
    if (text === "Summary of all failing tests") {
      this.#inRecap = true;
      return this.inRun();
    }
    if (!this.#suite && (TEST.test(text) || FAILURE.test(text))) this.#findSuiteBehindPrint();
    if (!this.awake) return false;
    if (this.run.counts) {
      if (CLOSING.test(text)) return true;
      this.endRun();
      return false;
    }
    if (text === "" || text === "  ● Console" || RUN_NOISE.test(text)) return true;
    if (this.readBehindPrint(line, SUITE_BEHIND_PRINT)) return false;
    // Where tests failed, each file's coverage is of use only to somebody who asked for it. The total stays.
    if (this.run.failures.length > 0 && isCoverageRow(text) && !asksForCoverage(this.host)) {
      this.#omittedRows++;
      return true;
    }
    return this.#suite !== undefined && this.#readInSuite(line, this.#suite);
  }

  /** Such a line has no cue, so the first file's is found only from the tests under it. */
  #findSuiteBehindPrint(): void {
    const [previous] = this.host.before();
    const lines = TEST.test(previous?.text ?? "") ? [] : this.recentLines();
    const at = lines.findIndex(({ text }) => SUITE_BEHIND_PRINT.test(text));
    if (at < 0 || !this.readBehindPrint(lines[at], SUITE_BEHIND_PRINT)) return;
    for (const line of lines.slice(0, at).reverse()) if (this.readLine(line)) this.host.claim(line);
  }

  get #isUnderWay(): boolean {
    return this.run.started && !this.run.counts;
  }

  /** Whether a line is surely Jest's, though no file's line came before it. */
  #isMidRun(text: string): boolean {
    if (!this.host.partial) return false;
    if (TEST.test(text)) return DURATION.test(text) || this.host.args !== undefined;
    if (FAILURE.test(text)) return text.includes(" › ") || this.mayBeFragment;
    return /^(?:Test Suites|Tests): +\d.* \d+ total$|^Summary of all failing tests$/.test(text);
  }

  /** Reads on in a file whose name was cut off. */
  #resume(line: Line): boolean {
    this.inRun();
    this.#suite = { title: "", failures: [], lines: new Set([""]) };
    this.#suites.set("", this.#suite);
    const isTest = (text = "") => TEST.test(text);
    return this.catchUp(line, (text, index, texts) => {
      const isTitle = /^ {2,}\S/.test(text) && isTest(texts[index + 1]);
      return isTitle || isTest(text) || FAILURE.test(text) || CONSOLE.test(text);
    });
  }

  #startSuite(title: string, outcome: string): true {
    this.inRun();
    const repeated = this.#inRecap && this.#suites.get(title)?.failures.length;
    if (!this.#suites.has(title) && outcome === "PASS") this.#passedSuites++;
    if (outcome === "FAIL") this.#failedSuites.add(title);
    // The recap's copy of a file's failures goes to a suite that nobody reads.
    this.#suite = { title, failures: [], lines: new Set([""]) };
    if (!repeated) this.#suites.set(title, this.#suite);
    this.#upcoming.suite = this.#suite;
    this.#upcoming = {};
    this.#tree = new TestTree();
    return true;
  }

  #readTest([text, passed, failed, skipped, label]: string[], { title }: Suite): true {
    const { titles, suites } = this.#tree.add(text);
    for (const line of titles) this.host.claim(line);
    const name = label.replace(DURATION, "");
    if (passed) this.run.passed(name);
    else this.run.saw(failed ? "failed" : skipped ? "skipped" : "todo");
    const id = [...suites, name].join(" › ");
    if (failed) this.#listed.set(`${title} ${name}`, { id, testFile: title || undefined, message: "failed" });
    return true;
  }

  #readInSuite(line: Line, suite: Suite): boolean {
    const test = TEST.exec(line.text);
    if (test) return this.#readTest(test, suite);
    const name = FAILURE.exec(line.text)?.[1];
    if (!name) {
      if (SUITE_NOISE.test(line.text)) return true;
      this.#tree.skip(line);
      return false;
    }
    // A name with line breaks goes on until the first blank line, which a task runner may have dropped.
    const keepsBlanks = !this.host.inTask && !this.host.partial;
    let inName = keepsBlanks;
    const holds = (text: string) => (inName &&= text !== "") || indentOf(text) >= 4;
    return this.openBlock(line, holds, (block, handBack) => {
      const bodyAt = keepsBlanks ? Math.max(0, block.indexOf("")) : 0;
      const first = this.#suites.get(suite.title)!;
      if (first !== suite) return block.forEach((text, index) => first.lines.has(text) || handBack(index, index + 1));
      for (const text of block) suite.lines.add(text);
      this.#addFailure(suite, [name, ...block.slice(0, bodyAt)].join("\n"), block.slice(bodyAt));
    });
  }

  /** These fail the run, but no test. */
  #readMisuse(line: Line, message: string): true {
    this.run.started = this.awake = true;
    return this.openBlock(line, (text) => indentOf(text) >= 4, (body) => {
      const error = readJestError([`    ${message}`, ...body]);
      const [place, ...callers] = error.frames!.filter(({ library }) => !library);
      // No test is named, so the outermost caller is all that leads to it.
      const origin = callers.slice(-1).map(({ file, line }) => `at ${callers.length > 1 ? "… < " : ""}${file}:${line}`);
      this.run.diagnostics.push({
        severity: "error",
        file: place?.file,
        line: place?.line,
        message,
        details: error.details!.concat(origin),
      });
    });
  }

  #addFailure({ title, failures }: Suite, name: string, body: string[]): void {
    const error = readJestError(body);
    const own = error.frames!.filter(({ library }) => !library);
    const testFile = title ? own.find(({ file }) => title.endsWith(` ${file}`))?.file ?? title : own.at(-1)?.file;
    const project = title.slice(0, -(testFile ?? "").length).trimEnd();
    const id = name === "Test suite failed to run" ? "" : inProject(project, name);
    const failure = { ...error, message: error.message || "failed", id, testFile };
    for (const key of [title, ""]) this.#listed.delete(`${key} ${name.split(" › ").at(-1)}`);
    if (ANNOUNCED.test(failure.message) && failures.at(-1)?.id === id && failure.details?.length === 1) return;
    // The recap repeats the failures of the file whose name was cut off.
    const headless = this.#inRecap && title ? this.#suites.get("")?.failures : undefined;
    if (headless?.some((earlier) => earlier.id === name && earlier.message === failure.message)) return;
    const failedAt = lineIn(testFile, error.frames) ?? Infinity;
    const quoted = body.map((text) => Number(QUOTED_TEST_START.exec(text)?.[1])).findLast((line) => line <= failedAt);
    this.#starts.set(failure, own[0]?.file === testFile && quoted ? quoted : failedAt - LOG_REACH);
    failures.push(failure);
    this.run.failures.push(failure);
  }

  #readLog(line: Line, method: string): boolean {
    const indent = indentOf(line.text);
    if (indent > 2 && !this.#suite) return false;
    this.inRun();
    const suites = this.#suites;
    const owner = indent > 2 ? { suite: this.#suite } : this.#upcoming;
    return this.openBlock(line, logBody(indent), (body) => {
      const { frames, ...log } = readJestLog(method, body);
      const failures = () => (frames.map(({ file }) => suites.get(file)).find(Boolean) ?? owner.suite)?.failures ?? [];
      this.run.logs.push({
        ...log,
        owner: () => writerOf(frames, failures(), this.#starts),
        // Results go to stderr, so a log on a stream of its own has no sure order among them.
        get attributed() {
          return indent > 2 && failures().length === 0;
        },
      });
    });
  }

  /** Totals count only once they are complete: a test may print a line that looks like one. */
  #readTotal(line: Line, label: string, value: string): boolean {
    if (label === "Test Suites") {
      if (this.run.counts) this.endRun();
      this.claimBefore(/^$/);
      this.#totals.clear();
      this.awake = true;
    }
    this.#totals.set(label, { line, value });
    const [suites, tests] = [this.#totals.get("Test Suites"), this.#totals.get("Tests")];
    // A filter may have removed any of the lines.
    if (!tests || !(this.host.partial || (label === "Time" && suites))) return false;
    for (const { line } of this.#totals.values()) this.host.claim(line);
    const { total: _, ...counts } = parseCounts(tests.value);
    const { failed = 0, passed = 0, skipped = 0, total = failed + passed + skipped } = parseCounts(suites?.value ?? "");
    // Beside failed tests, Jest's count of failed files would not tell how many of them ran no test.
    const broken = new Set(this.run.failures.filter(({ id }) => id === "").map(({ testFile }) => testFile)).size;
    if (counts.failed) counts[`${broken === 1 ? "suite" : "suites"} failed to run`] = broken;
    else counts[failed === 1 ? "failed suite" : "failed suites"] = failed;
    const unrun = total - failed - passed - skipped;
    this.run.counts = { ...counts, [unrun === 1 ? "suite not run" : "suites not run"]: unrun };
    if (this.#omittedRows > 0) {
      this.run.counts[`coverage ${this.#omittedRows === 1 ? "row" : "rows"} omitted`] = this.#omittedRows;
    }
    this.run.files = total;
    if (label === "Time") this.run.seconds = parseSeconds(value);
    return true;
  }

  /** The failed files whose failures were cut off or filtered out. */
  #unexplainedSuites(): Failure[] {
    if (this.run.counts && !this.host.partial) return [];
    const listed = new Set([...this.#listed.values()].map(({ testFile }) => testFile));
    return [...this.#failedSuites]
      .filter((title) => !listed.has(title) && this.#suites.get(title)!.failures.length === 0)
      .map((testFile) => ({ id: "", testFile, message: "failed" }));
  }

  protected override endRun(): void {
    this.run.saw(this.#passedSuites === 1 ? "passed suite" : "passed suites", this.#passedSuites);
    this.run.failures = this.run.failures.concat([...this.#listed.values()], this.#unexplainedSuites());
    super.endRun();
    this.awake = false;
    this.#listed.clear();
    this.#failedSuites.clear();
    this.#totals.clear();
    this.#suites = new Map();
    this.#suite = undefined;
    this.#omittedRows = this.#passedSuites = 0;
    this.#inRecap = false;
  }
}

/** A log ends with the blank line after the frames of its call, which stand four deeper than a live log's head. */
function logBody(indent: number): Holds {
  let afterBlank = false;
  let inCall = false;
  return (text) => {
    if (text === "" && inCall && indent === 2) return "last";
    inCall = (afterBlank || inCall) && indentOf(text) >= 6 && isFrame(text);
    afterBlank = text === "";
    return indentOf(text) > indent || /^ {4}> +\d+ \|/.test(text);
  };
}

/** Reads the body of a failure that Jest printed. */
function readJestError(body: readonly string[]): ErrorText {
  const error = readError(withoutRestatement(withoutAdvice(dedent(body))));
  // Source maps make Jest name a frame after what it calls, which misleads.
  for (const { frames = [] } of [error, ...error.causes ?? []]) for (const frame of frames) delete frame.name;
  const placed = PLACED.map((pattern) => pattern.exec(error.message)?.groups).find(Boolean);
  if (!placed) return error;
  const { kind = "", file, line, reason } = placed;
  const statement = error.statement ?? underlinedSource(body, line);
  return { ...error, file, line: Number(line), message: kind + reason, statement };
}

/** TypeScript quotes the source after its line number, above a row of tildes. */
function underlinedSource(body: readonly string[], line: string): string[] | undefined {
  const quoted = body.find((text, at) => text.trimStart().startsWith(`${line} `) && /^ +~+$/.test(body[at + 1] ?? ""));
  return quoted ? [quoted.trimStart().slice(line.length).trim()] : undefined;
}

/** A page of general advice stands before every file that does not parse. */
function withoutAdvice(lines: string[]): string[] {
  return lines[0] === "Jest encountered an unexpected token" ? lines.slice(lines.indexOf("Details:") + 1) : lines;
}

/** For Node's assert, Jest prints both values whole and then their diff. */
function withoutRestatement(lines: string[]): string[] {
  const start = lines.findIndex((line) => line.startsWith("Expected value to "));
  const restated = start >= 0 && lines[start + 2] === "Received:" && lines.includes("- Expected", start);
  return restated ? lines.toSpliced(start, 4).filter((line) => line !== "Difference:") : lines;
}

/** Reads what Jest prints for one console call. Jest tells the place and not the test, so the log says its place. */
function readJestLog(method: string, body: string[]): Omit<Log, "attributed"> & { frames: Frame[] } {
  const printed = withoutExcerpts(body);
  const end = printed.findLastIndex((line) => line.trim() !== "") + 1;
  let start = end;
  while (start > 0 && isFrame(printed[start - 1])) start--;
  const frames = printed.slice(start, end).flatMap((line) => parseFrame(line) ?? []);
  const origin = firstOwnFrame(frames);
  return {
    file: origin?.file,
    line: origin?.line,
    frames,
    lines: withoutLibraryFrames(dedent(printed.slice(0, start))),
    warning: /^(?:warn|error|assert)$/.test(method),
    label: ({ testFile }) => !origin ? "" : `${origin.file === testFile ? "line " : `${origin.file}:`}${origin.line}: `,
  };
}

/** The failed test between whose start and failure a call stands. They are in order, so this is a binary search. */
function writerOf(call: Frame[], failures: readonly Failure[], starts: WeakMap<Failure, number>): Failure | undefined {
  const testFile = failures[0]?.testFile;
  const called = lineIn(testFile, call);
  if (called === undefined) return;
  let low = 0;
  for (let high = failures.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((lineIn(testFile, failures[middle].frames) ?? Infinity) < called) low = middle + 1;
    else high = middle;
  }
  return called >= (starts.get(failures[low]) ?? Infinity) ? failures[low] : undefined;
}

/** The line of a stack's outermost frame in a file. */
function lineIn(testFile: string | undefined, frames: readonly Frame[] = []): number | undefined {
  return frames.findLast(({ file }) => file === testFile)?.line;
}
