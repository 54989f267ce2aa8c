import { isFrame } from "../../src/formats/traces/node.ts";
import type { Holds } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";
import { printedError, readError } from "./error.ts";
import { MochaPrints } from "./mocha-prints.ts";
import { parseSeconds, RunnerReader, TestTree } from "./runner.ts";

const PASSED = /^(?: {2})+[✔✓√] (.*)$/;
const FAILED = /^(?: {2})+\d+\) \S/;
const FAILED_BEHIND_PRINT = /(?<=\S)(?: {2}){1,16}\d+\) \S/;
const PENDING = /^(?: {2})+- \S/;
const DOTS = /^ {2}[.․!,]+$/;
const NUMBERED = /^ {2}(\d+)\) (.*)$/;
/** The lines that show a tree of ticks to be Jest's or AVA's. */
const OTHER_RUNNER =
  /^(?: ?(?:PASS|FAIL) |Test Suites: |Tests: | {2}(?:● |✔ .* › |[✘✖] \[fail\]|─$|\d+ tests? (?:passed|failed)$))| \(\d+ ms\)$/;
const PASSING = /^ {2}(\d+) passing \((\d\w+)\)$/;
const TOTAL = /^ {2}(\d+) (pending|failing)$/;
const EXCEPTION = /^ Exception during run: (.*)$/;
const TIMEOUT = /^(Error: Timeout of \d+ms exceeded\.) For async tests and hooks, .{0,100} resolves\.(?: \((.+)\))?$/;
/** So many ticks in a tree are a test run, even before its summary. */
const SURE_TICKS = 50;
/** So many are enough where the command line runs tests and a filter may have removed the summary. */
const FRAGMENT_TICKS = 3;
const LOOKBACK = 500;

export function createReader(host: Host): Reader {
  return new MochaReader(host);
}

/** Many tools print ticks, so the tree of tests stays unclaimed until it is certain that Mocha printed it. */
class MochaReader extends RunnerReader {
  protected tool = "mocha";
  #held: Line[] = [];
  /** The tests that the tree marks as failed. */
  #listed: string[] = [];
  #ticks = 0;
  #nested = false;
  /** Lines that only the summary can tell from what a test printed. */
  #doubtful = { failing: [] as Line[], pending: [] as Line[] };
  #tree = new TestTree();
  #prints = new MochaPrints();
  /** The run was met among its failures, after its totals. */
  #inEpilogue = false;

  protected readLine(line: Line): boolean {
    const { text } = line;
    const exception = EXCEPTION.exec(text)?.[1];
    if (exception !== undefined) return this.#readException(line, exception);
    if (OTHER_RUNNER.test(text) && !this.run.started) {
      this.#ticks = 0;
      this.endRun();
      this.awake = false;
      return false;
    }
    if (this.#inEpilogue) {
      if (text === "" || this.#readFailure(line)) return true;
      this.endRun();
      this.awake = false;
    }
    if (!this.run.started && this.#followsFailureTitle(text)) {
      this.#inEpilogue = true;
      return this.catchUp(line, (text) => NUMBERED.test(text));
    }
    if (this.awake && this.run.counts) {
      if (this.#readEpilogue(line, this.run.counts)) return true;
      this.awake = this.run.failures.length < (this.run.counts.failing ?? 0);
      if (this.awake) return false;
      this.endRun();
    }
    if (!this.awake) {
      if (!PASSED.test(text) && !PASSING.test(text)) return false;
      this.#wake();
    }
    const passing = PASSING.exec(text);
    if (!passing || (this.#tree.gap[0]?.text !== "" && !this.lacksBlanks && !this.host.partial)) {
      return this.#readTree(line);
    }
    this.#holdBlanks(this.#tree.gap);
    this.#claimHeld();
    this.run.counts = { passing: Number(passing[1]) };
    this.run.seconds = parseSeconds(passing[2]);
    return true;
  }

  /** Behind `tail` the failures may be all that is left. Each starts with its number, and its stack is Mocha's own. */
  #followsFailureTitle(text: string): boolean {
    if (!this.mayBeFragment || !text.startsWith("      at Context.<anonymous> (")) return false;
    return [...this.host.before()].some((line) => NUMBERED.test(line.text));
  }

  #wake(): void {
    this.endRun();
    this.awake = true;
    const earlier: Line[] = [];
    for (const line of this.host.before()) {
      const opening = line.text === "" && earlier.at(-1)?.text === "" && earlier.some(({ text }) => text !== "");
      earlier.push(line);
      if (earlier.length === LOOKBACK || opening) break;
    }
    for (const line of earlier.reverse()) if (this.#readTree(line)) this.host.claim(line);
  }

  #readTree(line: Line): boolean {
    // A test may print without a line break. Its line then stays, and only counts.
    const glued = FAILED.test(line.text) ? -1 : line.text.search(FAILED_BEHIND_PRINT);
    const text = line.text.slice(Math.max(0, glued));
    const name = PASSED.exec(text)?.[1];
    const kind = FAILED.test(text) ? "failing" : PENDING.test(text) ? "pending" : undefined;
    if (name === undefined && !kind && !DOTS.test(text)) {
      this.#tree.skip(line);
      this.#prints.add(line);
      return false;
    }
    const { gap } = this.#tree;
    const { titles, suites } = this.#tree.add(text);
    // A list with dashes may be anything's.
    if (kind !== "pending" || this.#ticks > 0 || this.host.args) {
      this.#held.push(...titles);
      this.#holdBlanks(gap.slice(titles.length));
    }
    this.#nested ||= suites.length > 0 || text.startsWith("    ");
    if (!DOTS.test(text)) {
      this.#prints.endTest({ ...line, text }, kind === "failing" ? this.#listed.length : undefined);
    }
    if (kind === "failing") this.#listed.push([...suites, text.replace(/^ *\d+\) /, "")].join(" > "));
    if (kind) this.#doubtful[kind].push(line);
    else this.#held.push(line);
    if (name === undefined) return false;
    this.run.passed(name.replace(/ \(\d+ms\)$/, ""));
    this.#ticks++;
    // Jest's ticks are `✓`.
    if ((this.#ticks >= SURE_TICKS && this.#nested && text.includes("✔")) || this.host.args) this.#claimHeld();
    return false;
  }

  #holdBlanks(lines: readonly Line[]): void {
    for (let index = 0; lines[index]?.text === ""; index++) this.#held.push(lines[index]);
  }

  #claimHeld(): void {
    this.run.started = true;
    for (const line of this.#held.splice(0)) this.host.claim(line);
  }

  #claimListed(kind: "failing" | "pending"): void {
    for (const line of this.#doubtful[kind]) {
      if (FAILED.test(line.text) || PENDING.test(line.text)) this.host.claim(line);
    }
  }

  #readEpilogue(line: Line, counts: Record<string, number>): boolean {
    const [, count, word] = TOTAL.exec(line.text) ?? [];
    if (word === "pending" || word === "failing") {
      counts[word] = Number(count);
      if (this.#doubtful[word].length === counts[word]) {
        this.#claimListed(word);
      }
      return true;
    }
    const isNext = counts.failing && line.text.startsWith(`  ${this.run.failures.length + 1}) `);
    return isNext ? this.#readFailure(line) : line.text === "";
  }

  #readFailure(line: Line): boolean {
    const [, number, title] = NUMBERED.exec(line.text) ?? [];
    return number !== undefined && this.openBlock(line, errorBody(`  ${Number(number) + 1}) `), (block) => {
      const lines = [title, ...block];
      const bodyAt = titleLength(lines);
      // The output ends inside the title, which the tree has whole.
      if (
        this.#listed.length > 0 && !lines[bodyAt - 1].endsWith(":") && block.every((text) => text.startsWith("     "))
      ) return;
      const id = lines.slice(0, bodyAt).map((text) => text.trim()).join(" > ").replace(/:$/, "");
      const error = readError(lines.slice(bodyAt));
      const outermost = error.frames!.findLast(({ file, library }) => !library && /test|spec/i.test(file));
      const [, timeout, testFile = outermost?.file] = TIMEOUT.exec(error.message) ?? [];
      this.run.failures.push({ ...error, id, testFile, message: timeout ?? (error.message || "failed") });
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
    if (!this.run.started && this.mayBeFragment && this.#ticks >= FRAGMENT_TICKS) {
      this.#claimHeld();
      // AVA prints a flat list of ticks too.
      if (!this.#nested) this.tool = "tests";
    }
    if (this.run.started && !this.run.counts) {
      this.#claimListed("failing");
      this.run.saw("failed", this.#listed.length);
    }
    // The failures' texts come in the order of the tree, and the output may end before the last.
    if (!this.run.counts || this.run.counts.failing === this.#listed.length) {
      for (const id of this.#listed.slice(this.run.failures.length)) this.run.failures.push({ id, message: "failed" });
    }
    // With a result too many or too few, a print could go to the wrong test.
    if (this.run.counts && (this.run.counts.failing ?? 0) === this.#listed.length) {
      this.#prints.handOver(this.run, this.host, !this.host.partial && !this.picksByName);
    }
    super.endRun();
    this.tool = "mocha";
    this.#inEpilogue = false;
    this.#held = [];
    this.#tree = new TestTree();
    this.#prints = new MochaPrints();
    this.#listed = [];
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
