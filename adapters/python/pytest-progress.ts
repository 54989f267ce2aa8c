import type { Report } from "../types.ts";
import { type Mention, splitNodeId } from "./pytest-failures.ts";

export const SESSION_START = /^=+ test session starts =+$/;

const HEADER =
  /^(?:platform \w+ -- Python |(?:rootdir|configfile|inifile|testpaths|plugins|cachedir|asyncio|django|benchmark|codspeed|metadata|timeout(?: method| func_only)?): |hypothesis profile |collecting \.\.\. ?$)/;
const COLLECTED =
  /^(?:collecting \.\.\. )?collected (\d+) items?(?: \/ \d+ [a-z]+)*\s*$|^\d+ workers? \[(\d+) items?\]$/;
const WORKERS =
  /^(?:created: \d+\/\d+ workers?|bringing up nodes\.\.\.|scheduling tests via \w+|replacing crashed worker gw\d+|\[gw\d+\] (?:\w+ )?Python \d.*|gw0 (?:I|\[\d+\])(?: \/ gw.*)?)$/;

/** Reads the lines before the first test. One that it does not know, such as a random seed, stays. */
export class Header {
  hasBanner = false;
  /** How many tests are to run. */
  selected: number | undefined;

  read(text: string): boolean {
    if (SESSION_START.test(text)) return this.hasBanner = true;
    const collected = COLLECTED.exec(text);
    if (!collected) return WORKERS.test(text) || (this.hasBanner && this.selected === undefined && HEADER.test(text));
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

/** Follows the dots, or the line for each test of a verbose run. */
export class Progress {
  readonly counts: Record<string, number> = {};
  readonly mentions: Mention[] = [];
  readonly passedNames: string[] = [];
  /** Whether the gauge has reached its end. */
  complete = false;
  /** The test or file that was last begun. */
  running: string | undefined;
  readonly #reasons = new Set<string>();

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

  read(text: string): boolean {
    // The worker's death is also among the failures.
    const down = text.endsWith("terminated") ? text.search(NODE_DOWN) : -1;
    if (down >= 0) return this.read(text.slice(0, down));
    const gaugeAt = gaugeStart(text);
    const gauge = gaugeAt >= 0;
    const rest = (gauge ? text.slice(0, gaugeAt) : text).trimEnd();
    if (gauge) this.complete = /100%|\[(\d+)\/\1\]/.test(text.slice(gaugeAt));

    const worker = WORKER_VERBOSE.exec(rest);
    if (worker) return this.#end(worker[2], worker[1]);
    const verbose = VERBOSE.exec(rest);
    if (verbose) return this.#end(verbose[1] ?? this.running ?? "", verbose[2], verbose[3]);
    const marks = (gauge ? GAUGED_MARKS : MARKS).exec(rest) ?? (rest === text ? null : MARKS.exec(text));
    if (marks) {
      this.running = marks[1] ?? this.running;
      for (const mark of marks[2]) this.#count(mark, this.running ?? "");
      return true;
    }
    // Under `-s` a test's first print stands behind its name.
    this.running = Progress.starts(text) ? rest : /^\S+\.py(?:::\S+)?(?= )/.exec(text)?.[0] ?? this.running;
    return false;
  }

  #end(nodeId: string, word: string, reason?: string): boolean {
    this.running = undefined;
    this.#count(MARK_OF[word], nodeId);
    if (word === "PASSED") this.pass(nodeId);
    // Why tests were skipped is said nowhere else, so the first line with each reason stays.
    if (word !== "SKIPPED" || !reason || this.#reasons.has(reason)) return true;
    this.#reasons.add(reason);
    return false;
  }

  pass(nodeId: string): void {
    const id = this.passedNames.length < FEW_NAMES && splitNodeId(nodeId).id;
    if (id) this.passedNames.push(id);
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
  const start = GAUGE.lastIndex = text.endsWith("]") ? text.lastIndexOf(" [") : -1;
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

export function worstFirst(counts: Record<string, number>): Record<string, number> {
  const rank = (word: string) => ["passed", "error", "errors", "failed"].indexOf(word);
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => rank(b) - rank(a)));
}
