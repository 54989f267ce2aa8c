import { plural } from "../../src/text/plural.ts";
import type { Diagnostic, Failure, Host, Line, Reader, ReaderState, Report, Stream } from "../types.ts";
import { InlineSnapshots } from "./inline-snapshot.ts";
import { ConftestError, Crashes } from "./pytest-crash.ts";
import { Blocks, CAPTURED, joinFailures, type Mention, titleOf } from "./pytest-failures.ts";
import { findFragment, opensRun, type Section, SUMMARY_LINE } from "./pytest-fragment.ts";
import { nameFailure, Results, TABLE_ROW, TABLE_TITLE } from "./pytest-pretty.ts";
import {
  Header,
  KNOWN_SECTION,
  Progress,
  readTotals,
  SESSION_START,
  testsIn,
  type Totals,
  worstFirst,
} from "./pytest-progress.ts";
import { Warnings } from "./pytest-warnings.ts";

const SECTION = /^=+ (.+) =+$/;
const PLUGIN_SECTION =
  /^-+ (?:coverage: platform |generated xml file: |Generated html report: |benchmark\b|snapshot report summary|JSON report).*-$/;
const COVERAGE_BANNER = /^[-_]+ coverage: platform |^=+ tests coverage =+$/;
const COVERAGE_FAILURE = /^(?:ERROR: Coverage failure: |FAIL Required test coverage )/;
/** pytest-benchmark explains its columns under each table. */
const LEGEND = /^(?:Legend:| {2}Outliers: 1 Standard Deviation from Mean; .*| {2}OPS: Operations Per Second, .*)$/;
const INTERRUPTION =
  /^!+ ((?:[\w.]*Interrupted: |stopping after |KeyboardInterrupt|(?:_pytest\.outcomes\.)?Exit: ).*?) !+$/;

export function createReader(host: Host): Reader {
  return new PytestReader(host);
}

class PytestReader implements Reader {
  readonly #host: Host;
  #run: Run | undefined;
  #conftest: ConftestError | undefined;
  #results: Results | undefined;
  /** The latest report. pytest may say why it stopped on the line after its totals. */
  #ended: Report | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#conftest || this.#results ? "record" : this.#run?.state ?? "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#results?.read(line)) return false;
    if (this.#results) {
      this.#closeResults();
      if (this.#run?.closed && !this.#host.partial) this.finish();
    }
    if (this.#run?.readPassing(line) || this.#conftest?.read(text)) return true;
    if (this.#run?.wasNestedIn(text)) this.#run = this.#run.outerRun();
    else if (this.#conftest || this.#run?.endsBefore(line)) this.finish();
    if (!this.#run) this.#conftest = ConftestError.open(text);
    if (this.#conftest) return true;
    if (!this.#run && !opensRun(text, this.#host)) return this.#readLastWord(text);
    this.#run ??= this.#open(line);
    this.#results = Results.open(line);
    if (this.#results) return false;
    const claimed = this.#run.read(line);
    // Behind a filter, only the next line shows whether the run was nested in another.
    if (this.#run.closed && !this.#host.partial) this.finish();
    return claimed;
  }

  finish(): void {
    this.#closeResults();
    this.#ended = this.#run?.finish() ?? this.#conftest?.finish(this.#host.root);
    if (this.#ended) this.#host.report(this.#ended);
    this.#run = this.#conftest = undefined;
  }

  #closeResults(): void {
    if (this.#results) this.#run?.readResults(this.#results);
    this.#results = undefined;
  }

  #readLastWord(text: string): boolean {
    const interruption = INTERRUPTION.exec(text)?.[1];
    if (!interruption || !this.#ended || (this.#ended.verdict && this.#ended.counts)) return false;
    this.#ended.verdict = interruption;
    return true;
  }

  /** Without its banner, a run shows what it is only some lines after its beginning. */
  #open(line: Line): Run {
    const { section, lines } = findFragment(line.text, this.#host);
    const run = new Run(this.#host, line.stream, section);
    for (const earlier of lines) if (run.read(earlier)) this.#host.claim(earlier);
    return run;
  }
}

/** One session of pytest, from its first line to its totals. */
class Run {
  /** Set by a totals line that agrees with what came before. */
  closed = false;
  readonly #host: Host;
  readonly #stream: Stream;
  readonly #header: Header;
  readonly #progress: Progress;
  readonly #snapshots: InlineSnapshots;
  readonly #blocks = new Blocks();
  readonly #warnings = new Warnings();
  readonly #crashes = new Crashes();
  readonly #notes: Diagnostic[] = [];
  readonly #headerLines: Line[] = [];
  #section: Section;
  #totals: Totals | undefined;
  /** A totals line that a test may have printed. It counts only if nothing of the run follows. */
  #doubted: Line | undefined;
  /** The line that named the running test. It stays as the heading of a live log. */
  #started: Line | undefined;
  /** Under PASSES, the latest test and its heading, which stays only above something that the test printed. */
  #passing: { title: string; heading?: Line } | undefined;
  /** The lines of a session that a test ran, and its totals once they have come. */
  #nested: { lines: Line[]; header: Header; totals?: Totals } | undefined;
  /** The failure whose mark ended the latest line of progress. */
  #justFailed: Mention | undefined;
  #interruption: string | undefined;
  #coverage: Failure | undefined;

  constructor(host: Host, stream: Stream, section: Section) {
    this.#host = host;
    this.#stream = stream;
    this.#section = section;
    this.#header = new Header(host.partial);
    this.#progress = new Progress(host);
    this.#snapshots = new InlineSnapshots(host);
    if (section === "failures") this.#blocks.openFragment();
  }

  get state(): ReaderState {
    return this.#section === "failures" || this.#nested ? "record" : "running";
  }

  /** Whether the lines at hand are a test's own output, which can look like anything. */
  get #capturing(): boolean {
    return this.#section === "passes" ? this.#passing !== undefined : this.#blocks.capturing;
  }

  /** The short way for a line of passing tests, which most lines of a large run are. */
  readPassing({ text, stream }: Line): boolean {
    const isInProgress = this.#section === "progress" && !this.closed && !this.#started && stream === this.#stream;
    return isInProgress && this.#progress.readPassing(text);
  }

  /** Whether a line is past this run. */
  endsBefore({ text }: Line): boolean {
    if (this.closed) return true;
    if (this.#capturing) return false;
    return SESSION_START.test(text) || (this.#section !== "progress" && Progress.opens(text));
  }

  /** Whether a line after the totals goes on with another run. Behind `tail`, that is the only sign of nesting. */
  wasNestedIn(text: string): boolean {
    if (!this.closed) return false;
    return KNOWN_SECTION.test(text) || CAPTURED.test(text) || titleOf(text) !== undefined;
  }

  /** The run in which a test ran this one. This one's results become notes there. */
  outerRun(): Run {
    const outer = new Run(this.#host, this.#stream, "failures");
    outer.#blocks.capturing = true;
    const { failures = [], diagnostics = [] } = this.finish();
    const told = failures.flatMap(({ message, details = [], output = [] }) => [message, ...details, ...output]);
    outer.#notes.push({ severity: "note", message: "a nested pytest session", details: told }, ...diagnostics);
    return outer;
  }

  /** Takes totals that stand on several lines. Where they are in doubt, they stay as they are. */
  readResults({ lines, totals }: Results): void {
    if (!totals) return;
    const joined = { stream: lines[0].stream, text: lines.map(({ text }) => text.trim()).join(" ") };
    if (!this.read(joined, totals)) this.#doubted = undefined;
    else for (const line of lines) this.#host.claim(line);
  }

  read(line: Line, totals = readTotals(line.text)): boolean {
    const { text } = line;
    if (line.stream !== this.#stream) return this.#crashes.read(text);
    if (this.#started && !text.includes(" live log ")) this.#host.claim(this.#started);
    this.#started = undefined;

    if (this.#capturing && this.#readNested(line, totals)) return true;
    return totals ? this.#readTotals(line, totals) : this.#readOwn(line);
  }

  finish(): Report {
    // Totals that nothing follows were this run's, if they fit it.
    const last = this.#nested?.totals;
    if (last && this.#agrees(last) && !this.#host.partial) {
      const line = this.#nested!.lines.pop()!;
      this.#reclaimNested();
      this.#readTotals(line, last);
    } else if (last || this.#host.partial) this.#closeNested();
    else this.#reclaimNested();
    this.#enter(this.#section);
    if (this.#started) this.#host.claim(this.#started);
    if (this.#doubted) this.#host.claim(this.#doubted);
    this.#progress.settle(this.#totals);
    return this.#toReport();
  }

  #toReport(): Report {
    const { blocks, mentions } = this.#blocks;
    const progress = this.#progress;
    const { partial, root } = this.#host;
    // A bare F says nothing that the counts do not.
    const marked = progress.mentions.filter(({ nodeId }) =>
      blocks.length > 0 || (this.#totals ? nodeId.includes("::") : nodeId !== "")
    );
    const summaryIsWhole = mentions.length >= (this.#totals ? 1 : marked.length);
    const snapshots = this.#snapshots.finish();
    const failures = joinFailures(blocks, summaryIsWhole ? mentions : marked, root)
      .map((failure) => this.#snapshots.withoutAdvice(failure))
      .concat(this.#crashes.failures(root), this.#coverage ?? []);
    // `-qq` prints neither banner nor totals.
    const endedQuietly = !partial && !this.#header.hasBanner && progress.complete &&
      mentions.length >= progress.mentions.length;
    const totals = this.#totals ?? (endedQuietly ? { counts: worstFirst(progress.counts) } : undefined);
    const report = {
      tool: "pytest",
      ...totals,
      verdict: this.#interruption ?? totals?.verdict,
      failures,
      diagnostics: [...this.#warnings.finish(), ...snapshots, ...this.#notes],
      ...progress.names(totals?.counts?.passed),
    };
    if (totals) return report;
    const running = progress.complete || this.#section !== "progress" ? undefined : progress.running;
    return { ...report, unfinished: true, seen: progress.seen(), ...partial ? { partial } : { running } };
  }

  /** Takes a line that looks like pytest's own but is a test's output, as when the test runs pytest. */
  #readNested(line: Line, totals: Totals | undefined): boolean {
    const { text } = line;
    const opens = SESSION_START.test(text);
    const isTrailer = INTERRUPTION.test(text);
    if (this.#nested && (this.#nested.totals ? !isTrailer : opens)) this.#closeNested();
    const nested = this.#nested;
    const endsNested = totals && nested && nested.header.selected !== undefined &&
      (nested.header.selected === 0 || testsIn(totals) === nested.header.selected || !totals.counts);
    if (totals && !endsNested && this.#agrees(totals) && !(nested && this.#host.partial)) {
      this.#reclaimNested();
      return false;
    }
    if (!nested && !totals && !opens && !Progress.opens(text)) return false;
    this.#nested ??= { lines: [], header: new Header() };
    this.#nested.totals ??= totals;
    if (!this.#nested.header.read(text)) this.#nested.lines.push(line);
    return true;
  }

  /** A nested session is evidence where its test failed, and is only counted where it passed. */
  #closeNested(): void {
    const lines = this.#nested?.lines ?? [];
    this.#nested = undefined;
    if (!this.#passing) { for (const { text } of lines) this.#blocks.print(text); }
    else if (lines.length > 0) {
      const message = `${this.#passing.title}: … ${plural(lines.length, "line")} of a nested session`;
      this.#notes.push({ severity: "note", message });
    }
  }

  /** The test's session never ended, so what followed its beginning was this run's. */
  #reclaimNested(): void {
    const lines = this.#nested?.lines ?? [];
    this.#nested = undefined;
    for (const line of lines) {
      if (this.#readOwn(line)) continue;
      if (this.#blocks.blocks.length > 0) this.#blocks.print(line.text);
      else this.#notes.push({ severity: "note", message: line.text });
    }
  }

  #readTotals(line: Line, totals: Totals): boolean {
    this.#totals = totals;
    this.closed = this.#agrees(totals);
    this.#doubted = this.closed ? undefined : line;
    if (this.#section !== "progress") this.#enter("shown");
    return this.closed;
  }

  #agrees(totals: Totals): boolean {
    if (!totals.counts) return this.#section !== "failures";
    const { failed = 0, error = 0, errors = error, passed = 0 } = totals.counts;
    if (failed + errors < this.#blocks.blocks.length) return false;
    const { selected } = this.#header;
    if (this.#interruption || (this.#host.partial && selected === undefined)) return true;
    const seen = this.#progress.counts;
    if (this.#capturing && this.#progress.hasResults) return passed === seen.passed;
    if (this.#progress.complete && passed === seen.passed) return true;
    if (selected === undefined) return this.#section !== "progress";
    // Subtests and teardowns add to the number of tests, but only by failing.
    return this.#section === "progress" ? testsIn(totals) === selected : testsIn(totals) >= selected;
  }

  #readOwn(line: Line): boolean {
    const { text } = line;
    const interruption = INTERRUPTION.exec(text)?.[1];
    if (interruption) {
      this.#interruption ??= interruption;
      if (this.#section !== "progress") this.#enter("shown");
      return true;
    }
    if (COVERAGE_FAILURE.test(text) && this.#section !== "failures") {
      this.#coverage = { id: "", message: text };
      return true;
    }
    // `grep -A` parts its matches with this.
    if (this.#host.partial && text === "--") return true;
    if (this.#host.partial && !this.#capturing && SUMMARY_LINE.test(text)) this.#enter("summary");
    return this.#readTable(text) ?? this.#readHeading(line) ?? this.#readBody(line);
  }

  /** pytest-pretty's table only repeats the failures above it, unless a filter or `--tb=no` has left some out. */
  #readTable(text: string): boolean | undefined {
    if (TABLE_TITLE.test(text)) this.#enter("summary");
    else if (this.#section !== "summary" || !TABLE_ROW.test(text)) return undefined;
    const { mentions } = this.#progress;
    const areNamed = mentions.length > 0 && mentions.every(({ nodeId }) => nodeId.includes("::"));
    const haveMessages = this.#blocks.blocks.length > 0;
    return !this.#host.partial && haveMessages && (areNamed || this.#blocks.blocks.every(({ title }) => title));
  }

  /** Undefined for a line that opens no section. */
  #readHeading(line: Line): boolean | undefined {
    const { text } = line;
    const title = SECTION.exec(text)?.[1];
    const couldBeATest = this.#section === "progress" || this.#section === "failures" || this.#section === "passes";
    if (!(title && !couldBeATest) && !KNOWN_SECTION.test(text) && !PLUGIN_SECTION.test(text)) return undefined;

    if (title === "FAILURES" || title === "ERRORS") {
      this.#enter("failures");
      this.#blocks.openSection(title === "ERRORS" ? "ERROR" : "FAILED", text.length);
    } else if (title?.startsWith("warnings summary")) this.#enter("warnings");
    else if (title === "short test summary info") this.#enter("summary");
    else if (title === "PASSES" || title === "XPASSES") this.#enter("passes");
    else this.#enter(COVERAGE_BANNER.test(text) ? "coverage" : "shown");
    if (this.#section === "shown") {
      this.#host.replace(line, text.replace(/^[-=]+ (.*) [-=]+$/, "-- $1"));
      return false;
    }
    this.#totals = this.#doubted = undefined;
    return true;
  }

  #enter(section: Section): void {
    this.#blocks.closeSection();
    this.#turnToPassing(undefined);
    this.#section = section;
  }

  #readBody(line: Line): boolean {
    const { text } = line;
    if (this.#section === "failures") return this.#blocks.read(text);
    if (this.#section === "warnings") return this.#warnings.read(text);
    if (this.#section === "passes") return this.#readPasses(line);
    if (this.#doubted && this.#section !== "progress") return false;
    if (text === "" || text === "(to show a full traceback on KeyboardInterrupt use --full-trace)") return true;
    if (this.#crashes.read(text)) return true;
    if (this.#section === "coverage") return COVERAGE_BANNER.test(text) || /^-+$/.test(text);
    if (this.#section === "shown") return LEGEND.test(text);
    if (this.#section === "summary") return this.#progress.readSummary(text) ?? this.#blocks.readSummary(text);
    return this.#readProgress(line);
  }

  /** `-rP` and `-rA` ask for what passing tests printed, so that stays, under each test's name. */
  #readPasses(line: Line): boolean {
    const title = titleOf(line.text);
    if (title) this.#turnToPassing({ title, heading: line });
    else if (CAPTURED.test(line.text) || line.text === "") return true;
    else if (this.#passing) this.#passing.heading = undefined;
    return false;
  }

  #turnToPassing(test: { title: string; heading: Line } | undefined): void {
    if (this.#passing?.heading) this.#host.claim(this.#passing.heading);
    this.#passing = test;
  }

  /** Plugins list versions and folders in the header. They are counted once it is sure that the header has ended. */
  #countHeaderLines(): void {
    const [first, ...others] = this.#headerLines.splice(0);
    if (others.length === 0 || !this.#host.replace(first, `… ${others.length + 1} lines of plugins' headers`)) return;
    for (const line of others) this.#host.claim(line);
  }

  #readProgress(line: Line): boolean {
    const { text } = line;
    const justFailed = this.#justFailed;
    this.#justFailed = undefined;
    if (justFailed && nameFailure(text, justFailed)) return true;
    if (this.#snapshots.read(line)) return true;
    if (this.#header.read(text)) {
      if (this.#header.selected !== undefined) this.#countHeaderLines();
      return true;
    }
    if (this.#header.isAboutMachine(text)) {
      this.#headerLines.push(line);
      return false;
    }
    const dump = Crashes.find(text);
    if (dump > 0) {
      this.#crashes.read(text.slice(dump));
      return this.#progress.read(text.slice(0, dump)) || Progress.starts(text.slice(0, dump));
    }
    if (Progress.starts(text)) this.#started = line;
    const { mentions } = this.#progress;
    const failedBefore = mentions.length;
    const claimed = this.#progress.read(text, line);
    if (mentions.length > failedBefore) this.#justFailed = mentions.at(-1);
    return claimed;
  }
}
