import type { Host, Line, Report } from "../types.ts";
import { type Mention, splitNodeId } from "./pytest-failures.ts";

export const SESSION_START = /^=+ test session starts =+$/;
/** The sections that can follow a test's captured output. */
export const KNOWN_SECTION =
  /^=+ (?:ERRORS|FAILURES|PASSES|XFAILURES|XPASSES|warnings summary.*|short test summary info|slowest .*durations|tests coverage|rerun test summary info|Hypothesis Statistics) =+$/;

const HEADER =
  /^(?:platform \w+ -- Python |(?:rootdir|configfile|inifile|testpaths|plugins|cachedir|asyncio|django|benchmark|codspeed|metadata|timeout(?: method| func_only)?): |hypothesis profile |collecting \.\.\. ?$)/;
const PLUGIN_FIELD =
  /^(?:[A-Za-z][\w .-]{0,30}:(?: |$)|Running tests (?:with|in) |\d\.\d+\.\d+\S* [(|]|\[(?:GCC|Clang) )/;
/** A seed is needed to repeat the run. */
const TELLING = /seed|random|warn|error|fail|exception|traceback|debug/i;
const COLLECTED =
  /^(?:collecting \.\.\. )?collected (\d+) items?(?: \/ \d+ [a-z]+)*\s*$|^\d+ workers? \[(\d+) items?\]$/;
const WORKERS =
  /^(?:created: \d+\/\d+ workers?|bringing up nodes\.\.\.|scheduling tests via \w+|replacing crashed worker gw\d+|\[gw\d+\] (?:\w+ )?Python \d.*|gw0 (?:I|\[\d+\])(?: \/ gw.*)?)$/;

/** Reads the lines before the first test. One that it does not know, such as a random seed, stays. */
export class Header {
  hasBanner = false;
  /** How many tests are to run. */
  selected: number | undefined;
  readonly #mayLackBanner: boolean;

  constructor(mayLackBanner = false) {
    this.#mayLackBanner = mayLackBanner;
  }

  /** Whether a line is of the kind that plugins add to the header, such as a library's version. */
  isAboutMachine(text: string): boolean {
    return this.hasBanner && this.selected === undefined && PLUGIN_FIELD.test(text) && !TELLING.test(text);
  }

  read(text: string): boolean {
    if (SESSION_START.test(text)) {
      this.hasBanner = true;
      return true;
    }
    const collected = COLLECTED.exec(text);
    const isInHeader = (this.hasBanner || this.#mayLackBanner) && this.selected === undefined;
    if (!collected) return WORKERS.test(text) || (isInHeader && HEADER.test(text));
    this.selected = Number(/ (\d+) selected/.exec(text)?.[1] ?? collected[1] ?? collected[2]);
    return true;
  }
}

const GAUGE = / \[ *(?:\d{1,3}%|\d+\/\d+)\]$/y;
const NODE_DOWN = /\[gw\d+\] node down: Not properly terminated$/;
const MARKS = /^(?:(\S+\.\w+) )?([.FEsxXR]*)$/;
/** Subtests and plugins have more letters, which only a gauge tells from ordinary text. */
const GAUGED_MARKS = /^(?:(\S+|[^:]+\.py) )?([.,FEsxXRuy-]*)$/;
const WORD = "(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN|SUB(?:PASS|FAIL|SKIP|XFAIL)\\w*)";
const VERBOSE = new RegExp(`^(?:([^\\s:]+::[^\\s[]+(?:\\[.*\\])?)(?: <- \\S+)? )?${WORD}(?: ?([[(].*))?$`);
const WORKER_VERBOSE = new RegExp(`^\\[gw\\d+\\](?: \\[[ \\d%/]+\\])? ${WORD} ([^\\s:]+::.*)$`);
/** Under `-vv`, an inherited test is followed by the file that defines it. */
const DEFINED_IN = / <- \S+$/;
const STARTED = /^[^\s:]+::[^\s[]+(?:\[.*\])?(?: <- \S+)? $/;
const COUNTED: Record<string, string> = {
  ".": "passed",
  F: "failed",
  E: "errors",
  s: "skipped",
  x: "xfailed",
  X: "xpassed",
};
const MARK_OF: Record<string, string> = { PASSED: ".", FAILED: "F", ERROR: "E", SKIPPED: "s", XFAIL: "x", XPASS: "X" };
const FEW_NAMES = 20;
/** Lines of passing tests before the gauge's end. */
const PASSING_DOTS = /^\.+ +\[[ \d]{2}(?<!10)\d%\]$/;
const PASSING_NAME = /^[^ :]+::[^ ]+ PASSED +\[[ \d]{2}(?<!10)\d%\]$/;
const SUMMARY = /^(?:PASSED ([^\s:]+::.*)|SKIPPED \[\d+\] [^\s:]+(?::\d+)?: (.*)|XFAIL [^\s:]+::.*?(?: - (.*))?)$/;
/** How many lines of marks can wait for the totals to prove them. */
const MAX_UNPROVEN = 1000;

/** Follows the dots, or the line for each test of a verbose run. */
export class Progress {
  readonly counts: Record<string, number> = { passed: 0 };
  readonly mentions: Mention[] = [];
  /** Whether the gauge has reached its end. */
  complete = false;
  /** The test or file that was last begun. */
  running: string | undefined;
  readonly #host: Host;
  readonly #reasons = new Set<string>();
  readonly #passedNames = new Set<string>();
  #passedInSummary = 0;
  /** Marks without a gauge. Under `-s` they may be what a test printed. */
  readonly #unproven: { line: Line; marks: string }[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  get hasResults(): boolean {
    return Object.values(this.counts).some(Boolean);
  }

  /** Whether a line is progress even with nothing before it. */
  static opens(text: string): boolean {
    const gauge = gaugeStart(text);
    const rest = text.slice(0, Math.max(0, gauge)).trimEnd();
    return rest !== "" && (GAUGED_MARKS.test(rest) || VERBOSE.test(rest));
  }

  /** Whether a line names a test whose outcome is still to come. */
  static starts(text: string): boolean {
    return text.endsWith(" ") && STARTED.test(text);
  }

  /** Takes a line on which tests only passed, at the cost of one pattern. */
  readPassing(text: string): boolean {
    if (PASSING_DOTS.test(text)) this.counts.passed += text.indexOf(" ");
    else if (this.#passedNames.size === FEW_NAMES && PASSING_NAME.test(text)) {
      this.counts.passed++;
      this.running = undefined;
    } else return false;
    return true;
  }

  /** With `line`, marks that a test may have printed stay unclaimed until `settle`. */
  read(text: string, line?: Line): boolean {
    // The worker's death is also among the failures.
    const down = text.endsWith("terminated") ? text.search(NODE_DOWN) : -1;
    if (down >= 0) return this.read(text.slice(0, down));
    const gaugeAt = gaugeStart(text);
    const gauge = gaugeAt >= 0;
    const rest = (gauge ? text.slice(0, gaugeAt) : text).trimEnd();
    // pytest-pretty repeats the gauge behind a verbose failure.
    if (gauge && gaugeAt === rest.length && rest.endsWith(text.slice(gaugeAt))) return this.read(rest, line);
    if (gauge) this.complete = /100%|\[(\d+)\/\1\]/.test(text.slice(gaugeAt));

    const worker = WORKER_VERBOSE.exec(rest);
    if (worker) return this.#end(worker[2], worker[1]);
    const verbose = VERBOSE.exec(rest);
    if (verbose) return this.#end(verbose[1] ?? this.running ?? "", verbose[2], verbose[3]);
    const marks = (gauge ? GAUGED_MARKS : MARKS).exec(rest) ?? (rest === text ? null : MARKS.exec(text));
    if (marks) {
      this.running = marks[1] ?? this.running;
      for (const mark of marks[2]) this.#count(mark, this.running ?? "");
      if (gauge || !line || marks[2] === "" || this.#unproven.length === MAX_UNPROVEN) return true;
      this.#unproven.push({ line, marks: marks[2] });
      return false;
    }
    // Under `-s` a test's first print stands behind its name.
    this.running = Progress.starts(text)
      ? rest.replace(DEFINED_IN, "")
      : /^\S+\.py(?:::\S+)?(?= )/.exec(text)?.[0] ?? this.running;
    return false;
  }

  #end(nodeId: string, word: string, reason?: string): boolean {
    this.running = undefined;
    this.#count(MARK_OF[word], nodeId);
    if (word === "PASSED") this.#name(nodeId);
    return word !== "SKIPPED" || this.#isRepeated(reason?.slice(1, -1));
  }

  /** Reads a line of the short summary on a test that did not fail. Undefined for any other. */
  readSummary(text: string): boolean | undefined {
    const [line, passed, skipped, expected] = SUMMARY.exec(text) ?? [];
    if (!line) return undefined;
    if (!passed) return !this.#host.mentions(/^-\w*r[a-zE]*[sx]/) && this.#isRepeated(skipped ?? expected);
    this.#passedInSummary++;
    this.#name(passed);
    return true;
  }

  /** Claims the marks that were in doubt, except where there are more of a kind than the totals have. */
  settle(totals: Totals | undefined): void {
    const stated = totals?.counts;
    const isSurplus = (word: string) =>
      stated !== undefined && this.counts[word] > (stated[word] ?? stated[word.replace(/s$/, "")] ?? 0);
    for (const { line, marks } of this.#unproven) {
      if (![...marks].some((mark) => isSurplus(COUNTED[mark] ?? mark))) this.#host.claim(line);
    }
  }

  /** The names of the passing tests, if all are known. */
  names(passed: number | undefined): Pick<Report, "passedNames" | "namesAsked"> {
    if (this.#passedNames.size !== passed) return {};
    const passedNames = [...this.#passedNames].map((nodeId) => splitNodeId(nodeId).id);
    return this.#passedInSummary > 0 ? { passedNames, namesAsked: true } : { passedNames };
  }

  /** The results that were shown, for a run without totals. */
  seen(): Record<string, number> {
    return worstFirst({ ...this.counts, passed: Math.max(this.counts.passed, this.#passedInSummary) });
  }

  /** Why tests did not run is said nowhere else, so the first line with each reason stays. */
  #isRepeated(reason: string | undefined): boolean {
    if (!reason || this.#reasons.has(reason)) return true;
    this.#reasons.add(reason);
    return false;
  }

  #name(nodeId: string): void {
    if (this.#passedNames.size < FEW_NAMES && nodeId.includes("::")) this.#passedNames.add(nodeId);
  }

  #count(mark: string, nodeId: string): void {
    const word = COUNTED[mark];
    if (word) this.counts[word] = (this.counts[word] ?? 0) + 1;
    if (mark === "F" || mark === "E") {
      this.mentions.push({ outcome: mark === "F" ? "FAILED" : "ERROR", nodeId, text: [] });
    }
  }
}

/** Where the `[ 42%]` at the end of a line starts, or -1. */
function gaugeStart(text: string): number {
  const start = text.endsWith("]") ? text.lastIndexOf(" [") : -1;
  GAUGE.lastIndex = start;
  return start >= 0 && GAUGE.test(text) ? start : -1;
}

export type Totals = Pick<Report, "counts" | "verdict" | "seconds">;

const LINE = /^(?:=+ )?(\d.{0,300}?|no tests .{0,60}?) in (\d+(?:\.\d+)?)(?:s| seconds)(?: \([\w:, ]+\))?(?: =+)?$/;
const COUNT = /^(\d+) ([a-z]+(?: [a-z]+)?)$/;
const OWN_WORD = /^(?:failed|passed|skipped|deselected|xfailed|xpassed|errors?|warnings?)$/;
const NOTHING_RAN = /^(?:no tests ran|(?:no|\d+|\d+\/\d+) tests? collected)\b/;

/** Reads pytest's last line. */
export function readTotals(text: string): Totals | undefined {
  const line = LINE.exec(text);
  if (!line) return undefined;
  const [, summary, time] = line;
  const seconds = Number(time);
  if (NOTHING_RAN.test(summary)) return { verdict: summary, seconds };
  const parts = summary.split(", ").map((part) => COUNT.exec(part));
  if (!parts.every((part) => part !== null) || !OWN_WORD.test(parts[0][2])) return undefined;
  return { counts: worstFirst(Object.fromEntries(parts.map(([, count, word]) => [word, Number(count)]))), seconds };
}

/** How many results the totals count. */
export function testsIn({ counts = {} }: Totals): number {
  return Object.values(COUNTED).reduce((sum, word) => sum + (counts[word] ?? 0), counts.error ?? 0);
}

export function worstFirst(counts: Record<string, number>): Record<string, number> {
  const rank = (word: string) => ["passed", "error", "errors", "failed"].indexOf(word);
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => rank(b) - rank(a)));
}
