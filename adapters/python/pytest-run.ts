import type { Failure, Host, Line, Report, Stream } from "../types.ts";
import { Blocks } from "./pytest-blocks.ts";
import { Crashes } from "./pytest-crash.ts";
import { joinFailures } from "./pytest-failures.ts";
import { Progress } from "./pytest-progress.ts";
import { readTotals, type Totals, worstFirst } from "./pytest-totals.ts";
import { Warnings } from "./pytest-warnings.ts";

export const SESSION_START = /^=+ test session starts =+$/;
/** The sections that can follow a test's captured output. */
export const KNOWN_SECTION =
  /^=+ (?:ERRORS|FAILURES|PASSES|XFAILURES|XPASSES|warnings summary.*|short test summary info|slowest .*durations|tests coverage|rerun test summary info|Hypothesis Statistics) =+$/;

const SECTION = /^=+ (.+) =+$/;
const PLUGIN_SECTION =
  /^-+ (?:coverage: platform |generated xml file: |Generated html report: |benchmark\b|snapshot report summary|JSON report).*-$/;
const COVERAGE_BANNER = /^[-_]+ coverage: platform |^=+ tests coverage =+$/;
const COVERAGE_FAILURE = /^(?:ERROR: Coverage failure: |FAIL Required test coverage )/;
const HEADER =
  /^(?:platform \w+ -- Python |(?:rootdir|configfile|inifile|testpaths|plugins|cachedir|asyncio|django|benchmark|metadata|timeout(?: method| func_only)?): |hypothesis profile |collecting \.\.\. ?$)/;
const COLLECTED =
  /^(?:collecting \.\.\. )?collected (\d+) items?(?: \/ \d+ [a-z]+)*\s*$|^\d+ workers? \[(\d+) items?\]$/;
const WORKERS =
  /^(?:created: \d+\/\d+ workers?|bringing up nodes\.\.\.|scheduling tests via \w+|replacing crashed worker gw\d+|gw0 (?:I|\[\d+\])(?: \/ gw.*)?)$/;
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
  readonly #progress = new Progress();
  readonly #blocks = new Blocks();
  readonly #warnings = new Warnings();
  readonly #crashes = new Crashes();
  #hasBanner = false;
  #selected: number | undefined;
  #totals: Totals | undefined;
  /** A totals line that a test may have printed. It counts only if nothing of the run follows. */
  #doubted: Line | undefined;
  /** The line that named the running test. It stays as the heading of a live log. */
  #started: Line | undefined;
  #inInnerSession = false;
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
    if (this.#blocks.capturing && this.#isPrinted(text, totals)) {
      this.#blocks.print(text);
      return true;
    }
    if (totals) return this.#readTotals(line, totals);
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
    const endedQuietly = !this.#hasBanner && progress.complete && mentions.length >= progress.mentions.length;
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
  #isPrinted(text: string, totals: Totals | undefined): boolean {
    if (totals) {
      this.#inInnerSession = false;
      return !this.#agrees(totals);
    }
    this.#inInnerSession ||= SESSION_START.test(text) || Progress.opens(text);
    return this.#inInnerSession;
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
    if (this.#progress.complete && passed === (this.#progress.counts.passed ?? 0)) return true;
    if (this.#progress.complete && this.#blocks.capturing) return false;
    if (this.#selected === undefined) return this.section !== "progress";
    return failed + errors + passed + skipped + xfailed + xpassed >= this.#selected;
  }

  /** Undefined for a line that opens no section. */
  #readHeading(text: string): boolean | undefined {
    if (SESSION_START.test(text)) return this.#hasBanner = true;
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
    if (this.section === "summary") return this.#blocks.readSummary(text) || /^PASSED \S+::/.test(text);
    return this.section === "progress" && this.#readProgress(line);
  }

  #readProgress(line: Line): boolean {
    const { text } = line;
    const collected = COLLECTED.exec(text);
    if (collected) {
      this.#selected = Number(/(\d+) selected/.exec(text)?.[1] ?? collected[1] ?? collected[2]);
      return true;
    }
    if (WORKERS.test(text) || (this.#hasBanner && this.#selected === undefined && HEADER.test(text))) return true;
    const dump = Crashes.find(text);
    if (dump > 0) {
      this.#crashes.read(text.slice(dump));
      return this.#progress.read(text.slice(0, dump)) || Progress.starts(text.slice(0, dump));
    }
    if (Progress.starts(text)) this.#started = line;
    return this.#progress.read(text);
  }
}
