import type { Failure, Frame, Line, Reader, ReaderState, Report } from "../types.ts";
import { dedent } from "../kit/mod.ts";

const START = /^Test run for \S.*\(\.NET\w+, ?Version=v[\d.]+\)$/;
const RESULT = /^ {2}(Failed|Passed|Skipped) (\S.*?)( \[(?:< )?\d[\d hms]*\])?$/;
const TOTALS = /^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+), Total: /;
const VERBOSE_TOTAL = /^ {4,5}(Passed|Failed|Skipped): (\d+)$/;
const VERDICT = /^Test Run (Successful|Failed|Aborted)\.$/;
const ABORTED = "The active test run was aborted. Reason: ";
const NOISE =
  /^(?:|VSTest version .*|Microsoft \(R\) Test Execution .*|Copyright \(c\) Microsoft .*|Starting test execution, please wait\.\.\.|A total of \d+ test files matched the specified pattern\.|Total tests: \w+| Total time: .*|NUnit Adapter [\d.]+: Test execution \w+|\[xUnit\.net [\d:.]+\] +(?:xUnit\.net VSTest Adapter|Discovering: |Discovered: |Starting: |Finished: |.* \[(?:FAIL|SKIP)\]$).*)$/;

export function createReader(): Reader {
  return new TestReader();
}

/** A solution's test assemblies run side by side, so they make one report. */
class TestReader implements Reader {
  state: ReaderState = "idle";
  #seen = false;
  #unfinishedAssemblies = 0;
  #aborted = false;
  #counts: Record<string, number> | undefined;
  readonly #failures: Failure[] = [];
  #open: { id: string; body: string[] } | undefined;

  read({ text }: Line): boolean {
    const claimed = this.#readLine(text);
    this.#seen ||= claimed;
    if (this.#seen) this.state = this.#open ? "record" : "running";
    return claimed;
  }

  finish(): Report[] {
    this.#close();
    const unfinished = this.#unfinishedAssemblies > 0 || this.#aborted;
    return this.#seen ? [{ tool: "dotnet_test", counts: this.#counts, failures: this.#failures, unfinished }] : [];
  }

  #readLine(text: string): boolean {
    const totals = TOTALS.exec(text);
    if (!this.#seen && !totals && !START.test(text) && !/^ {2}Failed .* m?s\]$/.test(text)) return false;
    const [, outcome, id, duration] = RESULT.exec(text) ?? [];
    const isResult = duration !== undefined || outcome === "Skipped" || (outcome && /^[\w.]+(?:\(.*\))?$/.test(id));
    const verdict = VERDICT.exec(text)?.[1];
    const marker = isResult || totals || verdict || START.test(text) || text.startsWith(ABORTED);
    if (this.#open && !marker && !this.#endsRecord(text)) return this.#open.body.push(text) > 0;
    this.#close();

    const [, word, count] = VERBOSE_TOTAL.exec(text) ?? [];
    if (isResult) this.#open = outcome === "Failed" ? { id, body: [] } : undefined;
    else if (START.test(text)) this.#unfinishedAssemblies++;
    else if (text.startsWith(ABORTED)) {
      this.#aborted = true;
      this.#open = { id: "", body: [text] };
    } else if (totals || verdict) {
      this.#unfinishedAssemblies = Math.max(0, this.#unfinishedAssemblies - 1);
      if (totals) ["failed", "passed", "skipped"].forEach((word, index) => this.#count(word, totals[index + 1]));
    } else if (word) this.#count(word.toLowerCase(), count);
    else if (text.startsWith("No test ")) {
      this.#unfinishedAssemblies--;
      return false;
    } else return NOISE.test(text);
    return true;
  }

  /** Nothing but the next result marks the end of a failure, except after its captured output. */
  #endsRecord(text: string): boolean {
    const { body } = this.#open!;
    if (text.startsWith("[xUnit.net ") || text.startsWith("Results File: ")) return true;
    return body.at(-1) === "" && body.at(-2) === "" && text !== "" && !isDotnetHeading(text) && !/^ /.test(text);
  }

  #count(word: string, count: string): void {
    (this.#counts ??= { failed: 0, passed: 0, skipped: 0 })[word] += Number(count);
  }

  #close(): void {
    if (!this.#open) return;
    const { id, body } = this.#open;
    this.#failures.push({ id, ...id ? readDotnetFailure(body) : readDotnetTrace(body) });
    this.#open = undefined;
  }
}

const HEADING =
  /^ {2}(Error Message|Stack Trace|Standard (?:Output|Error) Messages|Debug Traces|Additional Information Messages):$/;
/** NUnit numbers the first of a trace. */
const FRAME = /^(?:\d+\))? *at ([^\s(.]+\.[^(]+)\([^)]*\)(?:\+\S+)?(?: in (.+):line (\d+))?$/;
const LIBRARY = /^(?:System|Microsoft|Xunit|NUnit)\./;
const RETHROW = /^ *-{3,5} (?:End of (?:inner exception )?stack trace|Inner Stack Trace)/;

/** Reads the sections under a failed test's name. */
function readDotnetFailure(body: string[]): Omit<Failure, "id"> {
  const text: string[] = [];
  const output: string[] = [];
  const frames = new Map<string, Frame>();
  const unplaced = new Set<string>();
  let section = "Error Message";
  let first = false;
  for (const line of body) {
    const heading = HEADING.exec(line)?.[1];
    // The logger indents only a section's first line.
    const content = first ? line.replace(section === "Error Message" ? /^ {3}/ : /^ /, "") : line;
    first = heading !== undefined;
    if (heading) section = heading;
    else if (section === "Error Message") text.push(content);
    else if (section !== "Stack Trace") output.push(content);
    else {
      const [frame, name, file, number] = FRAME.exec(line) ?? [];
      if (file) frames.set(`${file}:${number}`, { file, line: Number(number), name: name.split(".").at(-1) });
      else if (frame && !LIBRARY.test(name)) unplaced.add(`at ${name}`);
      else if (!frame && line.trim() && !RETHROW.test(line)) text.push(line);
    }
  }
  // A stack overflow, or a build without symbols, shows no file.
  const [message = "", ...details] = dedent(frames.size > 0 ? text : [...text, ...unplaced]);
  return { message: message.trim(), details: dedent(details), frames: [...frames.values()], output: dedent(output) };
}

/** Reads an exception that no heading divides from its trace. */
export function readDotnetTrace(lines: string[]): Omit<Failure, "id"> {
  const trace = lines.findIndex((line) => FRAME.test(line));
  return readDotnetFailure(trace < 0 ? lines : lines.toSpliced(trace, 0, "  Stack Trace:"));
}

/** Whether a line is a frame with a place. */
export function isDotnetFrame(text: string): boolean {
  return FRAME.exec(text)?.[2] !== undefined;
}

/** Whether a line opens a section of a failure. */
function isDotnetHeading(text: string): boolean {
  return HEADING.test(text);
}
