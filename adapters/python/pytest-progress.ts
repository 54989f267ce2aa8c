import { type Mention, splitNodeId } from "./pytest-failures.ts";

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
