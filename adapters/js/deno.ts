import { appendTo } from "../../src/collections.ts";
import { toPath, withoutLibraryFrames } from "../../src/formats/traces/node.ts";
import { parseCounts } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { readError, withoutBoilerplate } from "./error.ts";
import { parseSeconds, RunnerReader } from "./runner.ts";

const FILE = /^running \d+ tests? from (\S.*)$/;
const RESULT = /^(.*) \.\.\. (ok|FAILED|ignored|cancelled|INCOMPLETE)( \(due to [^()]*\))?(?: \(\d[\w.µ]*\))?$/;
const PARALLEL = /^(\.{1,2}[\\/].*?) => (.*)$/;
const OUTPUT = /^-{7} (?:(?:pre|post)-test )?output -{7}$/;
const OUTPUT_END = /-{5} (?:(?:pre|post)-test )?output end -{5}$/;
const HEAD = /^(?:(.*) => (\S[^>]*):(\d+):\d+|(\S.*) \(uncaught error\))$/;
const SECTION = /^ (?:ERRORS|FAILURES) $/;
const SUMMARY = /^(?:ok|FAILED) \| (\d+ passed.*) \((\w+)\)$/;
const BEFORE_RUN = /^(?:Check \S+|Download https?:\S+|[.,!]*)$/;

export function createReader(host: Host): Reader {
  return new DenoReader(host);
}

class DenoReader extends RunnerReader {
  protected readonly tool = "deno_test";
  #file = "";
  #section: "tests" | "ERRORS" | "FAILURES" = "tests";
  /** What was printed since the last result. */
  #printed: string[] = [];
  /** Failed tests by their own name. The list of errors, which comes at the end, fills them in. */
  #awaited = new Map<string, Failure[]>();
  #told = new Set<string>();

  protected readLine(line: Line): boolean {
    const { text } = line;
    const file = FILE.exec(text)?.[1];
    const result = RESULT.exec(text);
    const output = OUTPUT.test(text);
    if (!this.awake && !file && this.#isMidRun(text)) {
      this.#section = "tests";
      return this.catchUp(line, (text) => RESULT.test(text) || HEAD.test(text) || SECTION.test(text));
    }
    if (file || (!this.awake && (output || (result && PARALLEL.test(text))))) this.#start(file);
    if (file) return true;
    const summary = SUMMARY.exec(text);
    if (summary) return this.#close(summary[1], summary[2]);
    if (SECTION.test(text)) {
      if (!this.awake && (!this.host.args || text !== " ERRORS ")) return false;
      if (!this.awake) this.#start(undefined);
      this.#section = text === " ERRORS " ? "ERRORS" : "FAILURES";
      return true;
    }
    if (!this.awake) return text === "error: Test failed" && this.run.counts !== undefined;
    if (text === "") return true;
    if (this.run.counts) {
      this.awake = false;
      return text === "error: Test failed";
    }
    if (this.host.partial && this.#section === "tests" && !result && HEAD.test(text)) this.#section = "ERRORS";
    if (this.#section !== "tests") return this.#readHead(line);
    if (output) return this.openBlock(line, (text) => OUTPUT_END.test(text) ? "last" : true, this.#addOutput);
    if (result) return this.#readResult(result);
    if (!text.endsWith(" ...")) return /^Uncaught error from \S.* FAILED$/.test(text);
    this.run.running = text.slice(0, -4).trim();
    return true;
  }

  /** Whether a line is surely Deno's, though a filter has removed the start of its run. */
  #isMidRun(text: string): boolean {
    const isResult = / \.\.\. (?:ok|FAILED) \(\d+[µm]s\)$/.test(text);
    return Boolean(this.host.partial) && (SUMMARY.test(text) || (isResult && this.mayBeFragment));
  }

  #start(file: string | undefined): void {
    if (!this.awake) this.claimBefore(BEFORE_RUN);
    this.inRun();
    this.#keepAsLog(false);
    this.#section = "tests";
    this.#file = file ?? "";
    this.run.files++;
  }

  #addOutput = (block: string[]): void => {
    for (const text of block) if (!OUTPUT_END.test(text)) this.#printed.push(text);
    // Output without a final newline runs into the closing line; so does a test's name in a parallel run.
    const rest = OUTPUT_END.test(block.at(-1) ?? "") ? block.at(-1)!.replace(OUTPUT_END, "") : "";
    if (rest && !rest.endsWith(" ...")) this.#printed.push(rest);
  };

  #readResult([, title, outcome, dueToSteps]: string[]): true {
    const [, testFile = this.#file, id = title.trim()] = PARALLEL.exec(title) ?? [];
    this.run.running = undefined;
    if (outcome === "ok") this.run.passed(id);
    if (outcome === "FAILED" && !dueToSteps) {
      const failure = { id, testFile, message: "FAILED", output: this.#printed.splice(0) };
      this.run.saw("failed");
      this.run.failures.push(failure);
      appendTo(this.#awaited, ownName(id), failure);
    }
    // A step's output may be what its failing test needs, and parallel tests print among each other.
    this.#keepAsLog(outcome === "ok" && title === id);
    return true;
  }

  #keepAsLog(attributed: boolean): void {
    const lines = this.#printed.splice(0);
    if (lines.length > 0) {
      this.run.logs.push({ file: this.#file || undefined, lines: withoutLibraryFrames(lines), attributed });
    }
  }

  #readHead(line: Line): boolean {
    const head = HEAD.exec(line.text);
    if (!head) return false;
    const [, id = "", declared, declaredAt, crashed] = head;
    if (this.#section === "FAILURES") {
      // A filter may have removed the failure's text.
      const isUntold = this.host.partial && declared && !this.#told.has(line.text);
      if (isUntold) this.run.failures.push({ id, file: declared, line: Number(declaredAt), message: "FAILED" });
      return true;
    }
    this.#told.add(line.text);
    let afterBlank = false;
    const holds = (text: string) => {
      const ended = (afterBlank || this.lacksBlanks) &&
        (HEAD.test(text) || text === " FAILURES " || SUMMARY.test(text));
      afterBlank = text === "";
      return !ended;
    };
    return this.openBlock(line, holds, ([first = "FAILED", ...rest]) => {
      const testFile = toPath(declared ?? crashed);
      const error = readError([first, ...rest]);
      error.message = withoutBoilerplate(error.message.replace(/^error: /, ""));
      if (declared && error.frames!.length === 0) error.frames = [{ file: testFile, line: Number(declaredAt) }];
      const known = this.#awaited.get(ownName(id))?.shift();
      if (known) Object.assign(known, error, { id, testFile });
      else this.run.failures.push({ ...error, id, testFile });
    });
  }

  #close(totals: string, duration: string): true {
    if (!this.awake) this.#start(undefined);
    this.#keepAsLog(false);
    this.run.counts = parseCounts(totals.replace(/ \([^()]*\)/g, "").replace("filtered out", "filtered"));
    this.run.seconds = parseSeconds(duration);
    this.#awaited = new Map();
    this.#told.clear();
    return true;
  }

  protected override endRun(): void {
    this.#keepAsLog(false);
    super.endRun();
  }
}

/** A step's name without its test's. */
function ownName(id: string): string {
  return id.split(" ... ").at(-1)!;
}
