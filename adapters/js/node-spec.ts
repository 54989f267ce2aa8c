import { appendTo } from "../../src/collections.ts";
import { originAt } from "../../src/formats/traces/node.ts";
import type { Holds, TestRun } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { readError } from "./error.ts";
import { locate, PrintedLines } from "./node-test.ts";
import { indentOf, RunnerReader } from "./runner.ts";

const RESULT = /^( *)([✔✖﹣⚠▶]) (.*) \((\d+(?:(\.\d{3,})|\.\d\d?)?)ms\)( # .*)?$/;
const BEHIND_PRINT = /(?<=\S) {0,32}[✔✖] .{1,500} \(\d+\.\d{3,}ms\)$/;
const DOTS = /^[.X]*$/;
const SUBTESTS_FAILED = /^ *'\d+ subtests? failed'$/;
const SUITE = /^( *)▶ (.*)$/;
const UNTIMED = /^( *)(✖) (.*)$/;
const TOTAL = /^ℹ (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/;
const LOCATION = /^test at (\S.*:\d+:\d+)$/;
const COVERAGE_FRAME = /^ℹ (?:-+|(?:start|end) of coverage report)$/;

export function createReader(host: Host): Reader {
  return new SpecReader(host);
}

/** The spec reporter of `node --test`. Node 20 prints an error under its test and in the recap, later ones only there. */
class SpecReader extends RunnerReader {
  protected readonly tool = "node_test";
  readonly #totals = new NodeTotals();
  readonly #printed = new PrintedLines();
  #suites: string[] = [];
  /** Failures by their line without its indentation, which holds the duration and so tells namesakes apart. */
  #awaited = new Map<string, Failure[]>();
  #inRecap = false;
  #location = "";

  protected readLine(line: Line): boolean {
    const { text } = line;
    const result = RESULT.exec(text);
    if (text === "Failed tests:" && !this.run.started) return this.#readDots();
    // Behind `tail`, the list of failures may be all that is left.
    if (!this.run.started && this.mayBeFragment && LOCATION.test(text)) {
      this.#inRecap = true;
      return this.catchUp(line, () => false);
    }
    if (this.#inRecap && this.#readRecap(line)) return true;
    // Mocha and build tools print ticks too, but do not time them to the microsecond.
    if (result && this.run.started && !this.run.counts) return this.#readResult(line, result);
    if (result?.[5]) {
      return this.catchUp(
        line,
        (text, index, texts) => SUITE.test(text) || RESULT.test(text) || Boolean(originAt(texts, index)),
      );
    }
    if (text.endsWith("ms)") && this.readBehindPrint(line, BEHIND_PRINT)) return false;
    if (text.startsWith("ℹ ") && this.#totals.take(line, this.host, this.run)) {
      this.awake = true;
      return false;
    }
    if (text === "✖ failing tests:" && (this.run.counts || this.host.partial)) {
      this.#inRecap = true;
      this.begin();
      return true;
    }
    if (!this.awake) return false;
    if (text === "" || COVERAGE_FRAME.test(text)) return true;
    if (this.run.counts) {
      this.awake = text.startsWith("ℹ ") || this.#inRecap && this.#awaited.size > 0;
      if (!this.awake && this.#awaited.size === 0) this.endRun();
      return false;
    }
    return this.#readUnmarked(line);
  }

  /** The dot reporter ends with its failures, and has no totals. */
  #readDots(): boolean {
    const [blank, dots] = this.host.before();
    if (blank?.text !== "" || !dots?.text || !DOTS.test(dots.text)) return false;
    this.claimBefore(DOTS);
    this.run.verdict = "failed";
    return this.inRun();
  }

  #readUnmarked(line: Line): boolean {
    // A test that was cancelled before its start has no duration.
    const untimed = UNTIMED.exec(line.text);
    if (untimed && (this.#suites.length > 0 || this.run.failures.length > 0)) return this.#readResult(line, untimed);
    return this.#readSuite(line);
  }

  #readSuite(line: Line): boolean {
    const suite = SUITE.exec(line.text);
    if (suite) this.#suites = [...this.#suites.slice(0, suite[1].length / 2), suite[2]];
    else this.#printed.add(line);
    return Boolean(suite);
  }

  #readResult(line: Line, [, indent, mark, name, , , directive]: string[]): true {
    const crash = mark === "✖" && /\.[cm]?[jt]sx?$/.test(name) ? this.#printed.claimCrash(this.host) : undefined;
    this.#printed.clear();
    const depth = indent.length / 2;
    const closesSuite = this.#suites[depth] === name;
    this.#suites = this.#suites.slice(0, depth);
    const id = [...this.#suites, name].join(" > ");
    if (mark === "✔" && !closesSuite && !directive) this.run.passed(id);
    if (mark === "✔" || mark === "﹣") return true;

    return this.openBlock(line, errorBody(indent.length, closesSuite), (body) => {
      if (body.length === 1 && SUBTESTS_FAILED.test(body[0])) return;
      if (directive || mark === "⚠" || (closesSuite && body.every((text) => text === ""))) return;
      const failure = { id, ...crash ?? readSpecError(body) };
      this.run.saw("failed");
      this.run.failures.push(failure);
      appendTo(this.#awaited, line.text.trimStart(), failure);
    });
  }

  #readRecap(line: Line): boolean {
    const { text } = line;
    if (text.startsWith("test at ")) {
      this.#location = text.slice("test at ".length);
      return true;
    }
    if (!/^[✖⚠] /.test(text) || !(this.#location || this.#awaited.has(text))) return false;
    const location = this.#location;
    this.#location = "";
    return this.openBlock(line, (text) => indentOf(text) >= 2, (body) => {
      const result = RESULT.exec(text);
      if (result?.[6]) return;
      const known = this.#awaited.get(text)?.shift();
      if (this.#awaited.get(text)?.length === 0) this.#awaited.delete(text);
      const failure = known ?? { id: result?.[3] ?? text.slice(2), message: "failed" };
      if (!known) this.run.failures.push(failure);
      if (failure.message === "failed") Object.assign(failure, readSpecError(body));
      locate(failure, location);
    });
  }

  protected override endRun(): void {
    super.endRun();
    this.#awaited = new Map();
    this.#suites = [];
    this.#inRecap = false;
  }
}

/** The closing summary of `node --test`. It counts only once it is complete: a test may print a line like it. */
class NodeTotals {
  #lines: Line[] = [];
  #values: Record<string, number> = {};

  /** Whether the line is one of a summary. The last one claims them all, and ends the run. */
  take(line: Line, host: Host, run: TestRun): boolean {
    const [, label, value] = TOTAL.exec(line.text) ?? [];
    if (!label) return false;
    if (label === "tests") [this.#lines, this.#values] = [[], {}];
    this.#lines.push(line);
    this.#values[label] = Number(value);
    const { pass, fail, cancelled = 0, skipped = 0, todo = 0, duration_ms } = this.#values;
    if (label !== "duration_ms" || pass === undefined || fail === undefined) return true;
    for (const held of this.#lines.splice(0)) host.claim(held);
    run.counts = { failed: fail, cancelled, passed: pass, skipped, todo };
    run.seconds = duration_ms / 1000;
    return true;
  }
}

/** An error stands two deeper than its test and ends with an empty line. A suite's error also starts with one. */
function errorBody(indent: number, ofSuite: boolean): Holds {
  let count = 0;
  return (text) => {
    count++;
    if (count === 1 && ofSuite && text === "") return true;
    return text !== "" && indentOf(text) >= indent + 2 && !RESULT.test(text) && !SUITE.test(text);
  };
}

function readSpecError(body: readonly string[]): Omit<Failure, "id"> {
  const error = readError(body);
  const message = error.message.replace(/^(\w+) \[Error\]: /, "$1: ").replace(/^'([^']*)'$/, "$1");
  return { ...error, message: message || "failed" };
}
