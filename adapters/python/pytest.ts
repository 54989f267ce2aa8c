import type { Failure, Host, Line, Reader, ReaderState, Report, Stream } from "../types.ts";
import { ConftestError, Crashes } from "./pytest-crash.ts";
import { Blocks, joinFailures } from "./pytest-failures.ts";
import { Header, Progress, readTotals, SESSION_START, type Totals, worstFirst } from "./pytest-progress.ts";
import { Warnings } from "./pytest-warnings.ts";

/** pytest fills the terminal's width, which tells its headings and gauges from those of other programs. */
const MIN_WIDTH = 60;

export function createReader(host: Host): Reader {
  return new PytestReader(host);
}

class PytestReader implements Reader {
  readonly #host: Host;
  readonly #reports: Report[] = [];
  #run: Run | undefined;
  #conftest: ConftestError | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    if (this.#conftest) return "record";
    if (!this.#run || this.#run.closed) return "idle";
    return this.#run.section === "failures" ? "record" : "running";
  }

  read(line: Line): boolean {
    if (this.#conftest?.read(line.text)) return true;
    if (this.#conftest || this.#run?.endsBefore(line)) this.#close();
    if (!this.#run) this.#conftest = ConftestError.open(line.text);
    if (this.#conftest) return true;
    if (!this.#run && !this.#opens(line.text)) return false;
    this.#run ??= this.#open(line);
    return this.#run.read(line);
  }

  finish(): Report[] {
    this.#close();
    return this.#reports;
  }

  /** Under `-q`, or behind `tail`, a run can begin with almost any of its parts. */
  #opens(text: string): boolean {
    if (SESSION_START.test(text) || text === "bringing up nodes..." || text.startsWith("INTERNALERROR> ")) return true;
    const named = this.#host.args !== undefined;
    if (KNOWN_SECTION.test(text) || Progress.opens(text)) return named || text.length >= MIN_WIDTH;
    const totals = readTotals(text);
    // Other runners end in a bare `3 passed in 0.1s` too, but not with pytest's two decimals.
    if (totals) return named || text.startsWith("=") || /\.\d\ds\b/.test(text);
    return named && Crashes.find(text) >= 0;
  }

  /** Dots without a gauge behind them show what they are only now. */
  #open({ text, stream }: Line): Run {
    const run = new Run(this.#host, stream);
    if (SESSION_START.test(text)) return run;
    const dots: Line[] = [];
    for (const earlier of this.#host.before()) {
      if (!/^[.FEsxX]*$/.test(earlier.text)) break;
      dots.push(earlier);
    }
    for (const earlier of dots.reverse()) if (run.read(earlier)) this.#host.claim(earlier);
    return run;
  }

  #close(): void {
    const run = this.#run ?? this.#conftest;
    if (run) this.#reports.push(run.finish());
    this.#run = this.#conftest = undefined;
  }
}

/** The sections that can follow a test's captured output. */
export const KNOWN_SECTION =
  /^=+ (?:ERRORS|FAILURES|PASSES|XFAILURES|XPASSES|warnings summary.*|short test summary info|slowest .*durations|tests coverage|rerun test summary info|Hypothesis Statistics) =+$/;

const SECTION = /^=+ (.+) =+$/;
const PLUGIN_SECTION =
  /^-+ (?:coverage: platform |generated xml file: |Generated html report: |benchmark\b|snapshot report summary|JSON report).*-$/;
const COVERAGE_BANNER = /^[-_]+ coverage: platform |^=+ tests coverage =+$/;
/** pytest-benchmark explains its columns under each table. */
const LEGEND = /^(?:Legend:| {2}Outliers: 1 Standard Deviation from Mean; .*| {2}OPS: Operations Per Second, .*)$/;
const COVERAGE_FAILURE = /^(?:ERROR: Coverage failure: |FAIL Required test coverage )/;
const INTERRUPTION =
  /^!+ ((?:[\w.]*Interrupted: |stopping after |KeyboardInterrupt|(?:_pytest\.outcomes\.)?Exit: ).*?) !+$/;

/** `shown` is a section that the user asked for, and that stays as it is. */
type Section = "progress" | "failures" | "warnings" | "summary" | "coverage" | "shown";

/** One session of pytest, from its first line to its totals. */
export class Run {
  section: Section = "progress";
  /** Set by a totals line that agrees with what came before. */
  closed = false;
  readonly #host: Host;
  readonly #stream: Stream;
  readonly #header = new Header();
  readonly #progress = new Progress();
  readonly #blocks = new Blocks();
  readonly #warnings = new Warnings();
  readonly #crashes = new Crashes();

  #totals: Totals | undefined;
  /** A totals line that a test may have printed. It counts only if nothing of the run follows. */
  #doubted: Line | undefined;
  /** The line that named the running test. It stays as the heading of a live log. */
  #started: Line | undefined;
  /** The lines of a session that a failing test ran, until its totals show that it ended. */
  #inner: Line[] = [];
  #interruption: string | undefined;
  #coverage: Failure | undefined;

  constructor(host: Host, stream: Stream) {
    this.#host = host;
    this.#stream = stream;
  }

  /** Whether a line is the beginning of another run. */
  endsBefore({ text }: Line): boolean {
    if (this.closed) return !INTERRUPTION.test(text);
    if (this.#blocks.capturing) return false;
    return SESSION_START.test(text) || (this.section !== "progress" && Progress.opens(text));
  }

  read(line: Line): boolean {
    const { text } = line;
    if (line.stream !== this.#stream) return this.#crashes.read(text);
    if (this.#started && !text.includes(" live log ")) this.#host.claim(this.#started);
    this.#started = undefined;

    const totals = readTotals(text);
    if (this.#blocks.capturing && this.#takesAsPrinted(line, totals)) return true;
    return totals ? this.#readTotals(line, totals) : this.#readOwn(line);
  }

  #readOwn(line: Line): boolean {
    const { text } = line;
    const interruption = INTERRUPTION.exec(text)?.[1];
    if (interruption) {
      this.#interruption ??= interruption;
      if (this.section !== "progress") this.#enter("shown");
      return true;
    }
    if (COVERAGE_FAILURE.test(text) && this.section !== "failures") {
      this.#coverage = { id: "", message: text };
      return true;
    }
    return this.#readHeading(text) ?? this.#readBody(line);
  }

  finish(): Report {
    this.#reclaimInner();
    if (this.#started) this.#host.claim(this.#started);
    if (this.#doubted) this.#host.claim(this.#doubted);
    const { blocks, mentions } = this.#blocks;
    const progress = this.#progress;
    // A bare F says nothing that the totals do not.
    const seen = progress.mentions.filter(({ nodeId }) => !this.#totals || blocks.length > 0 || nodeId.includes("::"));
    const summaryIsWhole = mentions.length >= (this.#totals ? 1 : seen.length);
    const failures = joinFailures(blocks, summaryIsWhole ? mentions : seen)
      .concat(this.#crashes.failures(), this.#coverage ?? []);
    // `-qq` prints neither banner nor totals.
    const endedQuietly = !this.#header.hasBanner && progress.complete && mentions.length >= progress.mentions.length;
    const totals = this.#totals ?? (endedQuietly ? { counts: worstFirst(progress.counts) } : undefined);
    return {
      tool: "pytest",
      ...totals,
      verdict: this.#interruption ?? totals?.verdict,
      failures,
      diagnostics: this.#warnings.diagnostics,
      passedNames: progress.passedNames.length === totals?.counts?.passed ? progress.passedNames : undefined,
      unfinished: totals ? undefined : true,
      running: totals || progress.complete || this.section !== "progress" ? undefined : progress.running,
    };
  }

  /** Whether a line that looks like pytest's own is a test's output, as when a test runs pytest. */
  #takesAsPrinted(line: Line, totals: Totals | undefined): boolean {
    if (totals && this.#agrees(totals)) {
      this.#reclaimInner();
      return false;
    }
    const isInner = totals || this.#inner.length > 0 || SESSION_START.test(line.text) || Progress.opens(line.text);
    if (isInner) this.#inner.push(line);
    if (totals) { for (const { text } of this.#inner.splice(0)) this.#blocks.print(text); }
    return Boolean(isInner);
  }

  /** The test's session never ended, so what followed its first line was this run's. */
  #reclaimInner(): void {
    for (const [index, line] of this.#inner.splice(0).entries()) {
      if (index === 0 || !this.#readOwn(line)) this.#blocks.print(line.text);
    }
  }

  #readTotals(line: Line, totals: Totals): boolean {
    this.#totals = totals;
    this.closed = this.#agrees(totals);
    this.#doubted = this.closed ? undefined : line;
    if (this.section !== "progress") this.#enter("shown");
    return this.closed;
  }

  #agrees({ counts }: Totals): boolean {
    if (!counts) return this.section !== "failures";
    const { failed = 0, error = 0, errors = error, passed = 0, skipped = 0, xfailed = 0, xpassed = 0 } = counts;
    if (failed + errors < this.#blocks.blocks.length) return false;
    if (this.#interruption) return true;
    const seen = this.#progress.counts;
    if (this.#blocks.capturing && Object.keys(seen).length > 0) return passed === (seen.passed ?? 0);
    if (this.#progress.complete && passed === (seen.passed ?? 0)) return true;
    if (this.#header.selected === undefined) return this.section !== "progress";
    // Subtests and teardowns add to the number of tests, but only by failing.
    const total = failed + errors + passed + skipped + xfailed + xpassed;
    return this.section === "progress" ? total === this.#header.selected : total >= this.#header.selected;
  }

  /** Undefined for a line that opens no section. */
  #readHeading(text: string): boolean | undefined {
    const title = SECTION.exec(text)?.[1];
    const couldBeATest = this.section === "progress" || this.section === "failures";
    if (!(title && !couldBeATest) && !KNOWN_SECTION.test(text) && !PLUGIN_SECTION.test(text)) return undefined;

    if (title === "FAILURES" || title === "ERRORS") {
      this.#enter("failures");
      this.#blocks.openSection(title === "ERRORS" ? "ERROR" : "FAILED", text.length);
    } else if (title?.startsWith("warnings summary")) this.#enter("warnings");
    else if (title === "short test summary info") this.#enter("summary");
    else this.#enter(COVERAGE_BANNER.test(text) ? "coverage" : "shown");
    if (this.section === "shown") return false;
    this.#totals = this.#doubted = undefined;
    return true;
  }

  #enter(section: Section): void {
    this.#blocks.closeSection();
    this.section = section;
  }

  #readBody(line: Line): boolean {
    const { text } = line;
    if (this.section === "failures") return this.#blocks.read(text);
    if (this.section === "warnings") return this.#warnings.read(text);
    if (this.#doubted && this.section !== "progress") return false;
    if (text === "" || text === "(to show a full traceback on KeyboardInterrupt use --full-trace)") return true;
    if (this.#crashes.read(text)) return true;
    if (this.section === "coverage") return COVERAGE_BANNER.test(text) || /^-+$/.test(text);
    if (this.section === "shown" && LEGEND.test(text)) return true;
    if (this.section === "summary") return this.#blocks.readSummary(text) || /^PASSED [^\s:]+::/.test(text);
    return this.section === "progress" && this.#readProgress(line);
  }

  #readProgress(line: Line): boolean {
    const { text } = line;
    if (this.#header.read(text)) return true;
    const dump = Crashes.find(text);
    if (dump > 0) {
      this.#crashes.read(text.slice(dump));
      return this.#progress.read(text.slice(0, dump)) || Progress.starts(text.slice(0, dump));
    }
    if (Progress.starts(text)) this.#started = line;
    return this.#progress.read(text);
  }
}
