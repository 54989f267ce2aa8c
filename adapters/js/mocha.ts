import { isFrame } from "../../src/formats/traces/node.ts";
import { BlockReader, type Holds } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";
import { printedError, readError } from "./error.ts";
import { parseSeconds, suiteTitles } from "./layout.ts";

const PASSED = /^(?: {2})+[✔✓√] (.*)$/;
const FAILED = /^(?: {2})+\d+\) \S/;
const PENDING = /^(?: {2})+- \S/;
const DOTS = /^ {2}[.․!,]+$/;
const PASSING = /^ {2}(\d+) passing \((\d\w+)\)$/;
const TOTAL = /^ {2}(\d+) (pending|failing)$/;
const EXCEPTION = /^ Exception during run: (.*)$/;
const TIMEOUT = /^(Error: Timeout of \d+ms exceeded\.) For async tests and hooks, .{0,100} resolves\.(?: \((.+)\))?$/;
/** So many ticks in a tree are a test run, even before its summary. */
const SURE_TICKS = 50;
const LOOKBACK = 500;

export function createReader(host: Host): Reader {
  return new MochaReader(host);
}

/** Many tools print ticks, so the tree of tests stays unclaimed until it is certain that Mocha printed it. */
class MochaReader extends BlockReader {
  protected readonly tool = "mocha";
  #held: Line[] = [];
  #ticks = 0;
  #nested = false;
  /** Lines that only the summary can tell from what a test printed. */
  #doubtful = { failing: [] as Line[], pending: [] as Line[] };
  /** The lines since the last of the tree, nearest first. */
  #gap: Line[] = [];

  protected readLine(line: Line): boolean {
    const { text } = line;
    const exception = EXCEPTION.exec(text)?.[1];
    if (exception !== undefined) return this.#readException(line, exception);
    if (this.awake && this.run.counts) {
      if (this.#readEpilogue(line, this.run.counts)) return true;
      this.awake = this.run.failures.length < (this.run.counts.failing ?? 0);
      if (this.awake) return false;
    }
    if (!this.awake) {
      if (!PASSED.test(text) && !PASSING.test(text)) return false;
      this.#wake();
    }
    const passing = PASSING.exec(text);
    if (!passing || (this.#gap[0]?.text !== "" && !this.lacksBlanks)) return this.#readTree(line);
    this.#holdBlanks(0);
    this.#claimHeld();
    this.run.counts = { passing: Number(passing[1]) };
    this.run.seconds = parseSeconds(passing[2]);
    return true;
  }

  #wake(): void {
    this.endRun();
    this.awake = true;
    const earlier: Line[] = [];
    for (const line of this.host.before()) {
      const opening = line.text === "" && earlier.at(-1)?.text === "" && earlier.some(({ text }) => text !== "");
      if (earlier.push(line) === LOOKBACK || opening) break;
    }
    for (const line of earlier.reverse()) if (this.#readTree(line)) this.host.claim(line);
  }

  #readTree(line: Line): boolean {
    const { text } = line;
    const name = PASSED.exec(text)?.[1];
    const kind = FAILED.test(text) ? "failing" : PENDING.test(text) ? "pending" : undefined;
    if (name === undefined && !kind && !DOTS.test(text)) {
      this.#gap = [line, ...this.#gap.slice(0, 15)];
      return false;
    }
    const titles = kind === "pending" && this.#ticks === 0 && !this.host.args ? [] : suiteTitles(this.#gap, text);
    this.#nested ||= titles.length > 0;
    this.#held.push(...titles);
    this.#holdBlanks(titles.length);
    this.#gap = [];
    if (kind) this.#doubtful[kind].push(line);
    else this.#held.push(line);
    if (name === undefined) return false;
    this.run.passed(name.replace(/ \(\d+ms\)$/, ""));
    if ((++this.#ticks >= SURE_TICKS && this.#nested) || this.host.args) this.#claimHeld();
    return false;
  }

  #holdBlanks(from: number): void {
    for (let index = from; this.#gap[index]?.text === ""; index++) this.#held.push(this.#gap[index]);
  }

  #claimHeld(): void {
    this.run.started = true;
    for (const line of this.#held.splice(0)) this.host.claim(line);
  }

  #readEpilogue(line: Line, counts: Record<string, number>): boolean {
    const [, count, word] = TOTAL.exec(line.text) ?? [];
    if (word === "pending" || word === "failing") {
      counts[word] = Number(count);
      if (this.#doubtful[word].length === counts[word]) {
        for (const line of this.#doubtful[word]) this.host.claim(line);
      }
      return true;
    }
    const { failures } = this.run;
    const number = `  ${failures.length + 1}) `;
    if (!counts.failing || !line.text.startsWith(number)) return line.text === "";
    return this.openBlock(line, errorBody(`  ${failures.length + 2}) `), (block) => {
      const lines = [line.text.slice(number.length), ...block];
      const bodyAt = titleLength(lines);
      const id = lines.slice(0, bodyAt).map((text) => text.trim()).join(" > ").replace(/:$/, "");
      const error = readError(lines.slice(bodyAt));
      const [, timeout, testFile] = TIMEOUT.exec(error.message) ?? [];
      failures.push({ ...error, id, testFile, message: timeout ?? error.message });
    });
  }

  #readException(line: Line, message: string): true {
    this.claimBefore(/^$/);
    this.inRun();
    this.awake = false;
    this.run.verdict = "Exception during run";
    return this.openBlock(line, printedError(), (body) => {
      this.run.failures.push({ id: "", ...readError([message, ...body]) });
    });
  }

  protected override endRun(): void {
    super.endRun();
    this.#held = [];
    this.#gap = [];
    this.#doubtful = { failing: [], pending: [] };
    this.#ticks = 0;
    this.#nested = false;
  }
}

/** A title has a line for each suite, each two deeper than the last, and ends with a colon. */
function titleLength(lines: readonly string[]): number {
  const last = lines.findIndex((text, index) => text.endsWith(":") && lines[index + 1]?.search(/\S/) !== 7 + 2 * index);
  return last < 0 ? lines.length : last + 1;
}

/** A message is not indented, so an error ends after its frames, or else with the next failure or three blank lines. */
function errorBody(next: string): Holds {
  let traced = false;
  let blanks = 0;
  return (text) => {
    blanks = text === "" ? blanks + 1 : 0;
    if ((blanks > 0 && traced) || blanks === 3) return "last";
    traced = text.startsWith("      at ") && isFrame(text);
    return !text.startsWith(next);
  };
}
