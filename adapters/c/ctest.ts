import { dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report, Stream } from "../types.ts";
import { readTestOutput } from "./read-test-output.ts";

const START = /^ {4,20}Start +(\d+): (.+)$/;
const RESULT = /^ {0,20}(?:\d+\/\d+ )?Test +#(\d+): (.+?) \.+(?: {3}|\*{3}|(?=[A-Za-z ]{1,40}\*{3}))(\S.*)$/;
const SUMMARY = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/;
const LISTED = /^\t *\d+ - (.+?) \(([^()]+)\)(?: {2,}\S.*)?$/;
const OPENING = /^(?:Test project \S|Internal ctest changing into directory: |UpdateCTestConfiguration +from ?:)/;
const NOISE = new RegExp(
  "^(?:(?:Constructing|Done constructing) a list of tests|Updating test list for fixtures|Checking test dependency graph.*" +
    "|Added \\d+ tests to meet fixture requirements|test \\d+|(?:Parse Config file|Cannot find file): ?\\S+DartConfiguration.tcl" +
    "|The following tests (?:FAILED|did not run|passed):|(?:Label|Subproject) Time Summary:|\\S+ += +[\\d.]+ sec\\*proc \\(\\d+ tests?\\)" +
    "|Errors while running CTest|\\] +[\\d.]+ sec|\\d+: (?:Working Directory|Test timeout computed to be|Test command): .*)$",
);

const RERUN = /^(?:Output from these tests are in: |Use "--rerun-failed --output-on-failure" )/;

interface FailedTest {
  name: string;
  status: string;
  lines: Line[];
}

export function createReader(host: Host): Reader {
  return new CtestReader(host);
}

class CtestReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #runs: { report: Report & { counts: Record<string, number> }; failed: Map<string, FailedTest> }[] = [];
  /** The tests under way, by number. `--verbose` shows their lines behind that number. */
  readonly #started = new Map<string, { name: string; lines: Map<Line, Line> }>();
  /** The failed test whose output may follow. */
  #test?: FailedTest;
  #search?: { program: string; stream: Stream };
  #hasOutput = false;
  #isVerbose = false;
  #inPassedList = false;
  #skipsBlank = false;

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#test && ![START, RESULT, SUMMARY].some((pattern) => pattern.test(text))) {
      if (!NOISE.test(text)) this.#test.lines.push(line);
      this.#hasOutput ||= text !== "" && !NOISE.test(text);
      return true;
    }
    this.#test = undefined;
    const claimed = this.#readOpening(text) || this.#readResult(text) ||
      (this.state !== "idle" && this.#readOther(line));
    this.#skipsBlank = claimed;
    // Behind their numbers, a verbose run's lines would still wake other adapters.
    if (claimed) this.state = this.#test || (this.#isVerbose && this.#started.size > 0) ? "record" : "running";
    return claimed;
  }

  finish(): Report[] {
    const running = [...this.#started.values()].map(({ name }) => name).join(", ") || undefined;
    return this.#runs.map(({ report, failed }) => ({
      ...report,
      running: report.unfinished ? running : undefined,
      failures: [...failed.values()].flatMap(toFailures),
    }));
  }

  /** The run under way, which is begun if there is none. */
  #run(): { report: Report & { counts: Record<string, number> }; failed: Map<string, FailedTest> } {
    if (!this.#runs.at(-1)?.report.unfinished) {
      const counts = { failed: 0, passed: 0, skipped: 0, disabled: 0 };
      this.#runs.push({ report: { tool: "ctest", counts, unfinished: true }, failed: new Map() });
    }
    return this.#runs.at(-1)!;
  }

  #readOpening(text: string): boolean {
    if (!OPENING.test(text)) return false;
    const [previous] = this.#host.before();
    if (previous?.text === "Running tests...") this.#host.claim(previous);
    return true;
  }

  #readResult(text: string): boolean {
    const [, number, name, outcome] = RESULT.exec(text) ?? [];
    if (!outcome) return false;
    this.#search = undefined;
    // The list of patterns that a test had to print ends on the next line.
    const status = outcome.replace(/ [\d.]{1,12} sec$/, "").trim().replace("***Exception:", "") +
      (outcome.includes("Regex=[") ? "]" : "");
    const { report: { counts }, failed } = this.#run();
    const verbose = this.#started.get(number)?.lines ?? new Map<Line, Line>();
    this.#started.delete(number);
    const word = status === "Passed"
      ? "passed"
      : status === "Skipped"
      ? "skipped"
      : status.endsWith("(Disabled)")
      ? "disabled"
      : "failed";
    // With `--repeat` the last try counts.
    if (failed.delete(name)) counts.failed--;
    counts[word]++;
    if (word === "failed") failed.set(name, { name, status, lines: [...verbose.keys()] });
    if (!this.#isVerbose) this.#test = failed.get(name);
    this.#hasOutput ||= verbose.size > 0;
    const kept = new Set(word === "failed" || verbose.size === 0 ? [] : readTestOutput([...verbose.keys()]).rest);
    for (const [bare, line] of verbose) if (!kept.has(bare) || bare.text === "") this.#host.claim(line);
    return true;
  }

  #readOther(line: Line): boolean {
    const { text } = line;
    this.#isVerbose ||= text === "Constructing a list of tests";
    this.#inPassedList = text === "The following tests passed:" || (this.#inPassedList && text.startsWith("\t"));
    if (NOISE.test(text) || this.#inPassedList || (text === "" && this.#skipsBlank)) return true;
    const [, number, name] = START.exec(text) ?? [];
    if (name) return Boolean(this.#run() && this.#started.set(number, { name, lines: new Map() }));
    const verbose = /^(\d+): ?(.*)$/.exec(text);
    if (verbose) this.#started.get(verbose[1])?.lines.set({ ...line, text: verbose[2] }, line);
    if (this.#readSearch(line)) return true;
    // Without the tests' output, the way to it is the next thing needed.
    return RERUN.test(text) ? this.#hasOutput : this.#readSummary(text);
  }

  /** The list of places where a missing program was looked for. A line on stderr names the program again. */
  #readSearch({ text, stream }: Line): boolean {
    if (text.startsWith("Could not find executable ")) this.#search = { program: text.split(/[ \\/]/).at(-1)!, stream };
    else if (stream !== this.#search?.stream || text.startsWith("Unable to find executable: ")) return false;
    else if (!text.includes(this.#search.program) && text !== "Looked in the following places:") {
      this.#search = undefined;
    }
    return this.#search !== undefined;
  }

  #readSummary(text: string): boolean {
    const [, failed = "0", total] = SUMMARY.exec(text) ?? [];
    if (total) {
      const { report } = this.#run();
      const { counts } = report;
      Object.assign(counts, { failed: Number(failed), passed: Number(total) - Number(failed) - counts.skipped });
      report.unfinished = undefined;
      return true;
    }
    const run = this.#runs.at(-1);
    const seconds = /^Total Test time \(real\) = +([\d.]+) sec$/.exec(text)?.[1];
    if (run && seconds) run.report.seconds = Number(seconds);
    const [, name, status] = LISTED.exec(text) ?? [];
    return run !== undefined &&
      (Boolean(seconds) || run.failed.has(name) || status === "Skipped" || status === "Disabled");
  }
}

function toFailures({ name, status, lines }: FailedTest): Failure[] {
  const { failures, running, rest } = readTestOutput(lines);
  const output = dedent(rest.map(({ text }) => text));
  if (failures.length === 0 || running || status !== "Failed") {
    const details = running && running !== name ? [`in ${running}`] : undefined;
    return [...failures, { id: name, message: status, details, output }];
  }
  failures[0].output = [...failures[0].output ?? [], ...output];
  // A test of ctest's may be a whole binary.
  return failures.map((failure) =>
    failure.id.startsWith(name) ? failure : { ...failure, id: `${name} ${failure.id}`.trim() }
  );
}
