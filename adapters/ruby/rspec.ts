import { parseCounts } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { readRspecFailure } from "./rspec-failure.ts";

const SECTION = /^(?:Failures:|Pending: \(Failures listed here .*)$/;
const ENTRY = /^ {2}\d+\) (.+)$/;
const OUTSIDE_EXAMPLES =
  /^An error occurred (?:while loading (\S+?)\.(?: - Did you mean\?)?|in an? `(\S+)` hook\.)$|^While loading \S+ a `raise SyntaxError`/;
const FINISHED = /^Finished in (?:(\d+) minutes? )?([\d.]+) seconds? \(files took /;
const TOTALS = /^\d+ examples?, \d+ failures?(?:,|$)/;
const RERUN = /^rspec '?(.+?)(?::\d+|\[[\d:,]+\]')? # (.*)$/;

interface Entry {
  test: Partial<Failure> & { id: string };
  body: string[];
  /** Its lines are indented, which those of an error outside of examples are not. */
  listed: boolean;
}

export function createReader(host: Host): Reader {
  return new RspecReader(host);
}

class RspecReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #reports: Report[] = [];
  #run: Report & { failures: Failure[] } | undefined;
  /** What stood before the results. Only the totals show how much of it was progress. */
  #earlier: Line[] = [];
  /** A heading that other tools print too, until an entry follows. */
  #heading: Line | undefined;
  #inPending = false;
  #entry: Entry | undefined;
  #failedIds = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const claimed = this.#readHeading(line) || this.#readBody(line.text) || this.#readClosing(line.text);
    this.state = this.#entry ? "record" : this.#run || this.#heading || claimed ? "running" : "idle";
    return claimed && line !== this.#heading;
  }

  finish(): Report[] {
    this.#closeEntry();
    return this.#reports;
  }

  #readHeading(line: Line): boolean {
    const { text } = line;
    const listed = this.#run || this.#heading ? ENTRY.exec(text) : null;
    const outside = OUTSIDE_EXAMPLES.exec(text);
    const finished = FINISHED.exec(text);
    if (SECTION.test(text)) {
      this.#closeEntry();
      this.#inPending = text !== "Failures:";
      if (!this.#run) this.#heading = line;
      return true;
    }
    if (!listed && !outside && !finished) {
      if (text !== "") this.#heading = undefined;
      return false;
    }
    this.#closeEntry();
    const run = this.#run ?? this.#start();
    if (finished) run.seconds = Number(finished[1] ?? 0) * 60 + Number(finished[2]);
    else if (listed) this.#entry = { test: { id: listed[1] }, body: [], listed: true };
    else {
      this.#inPending = false;
      this.#entry = { test: { id: "", testFile: outside![1], phase: outside![2] }, body: [], listed: false };
    }
    return true;
  }

  #readBody(text: string): boolean {
    const entry = this.#entry;
    if (!entry) return false;
    // An error outside of examples ends with its backtrace.
    const ended = entry.body.at(-1) === "" && entry.body.at(-2)?.startsWith("#");
    if (entry.listed ? /^ {0,2}\S/.test(text) : ended) this.#closeEntry();
    else entry.body.push(text);
    return this.#entry !== undefined;
  }

  #readClosing(text: string): boolean {
    if (this.#run && TOTALS.test(text)) return this.#total(this.#run, text);
    if (this.state === "idle" || this.#heading) return false;
    if (text === "" || text === "Failed examples:") return true;
    // The seed only matters to repeat a failure.
    if (text.startsWith("Randomized with seed ")) return this.#failedIds.size === 0;
    return this.#failedIds.has(RERUN.exec(text)?.[2] ?? "\n");
  }

  #start(): Report {
    this.#earlier = [...this.#host.before()].reverse();
    if (this.#heading) this.#host.claim(this.#heading);
    this.#heading = undefined;
    this.#failedIds = new Set();
    this.#run = { tool: "rspec", failures: [], unfinished: true };
    this.#reports.push(this.#run);
    return this.#run;
  }

  #total(run: Report, text: string): true {
    const { example = 0, examples = example, failure = 0, failures = failure, pending = 0, error = 0, errors = error } =
      parseCounts(text);
    run.counts = { failed: failures, errors, passed: examples - failures - pending, pending };
    run.unfinished = false;
    if (examples + errors === 0) run.verdict = text;
    for (const line of progressLines(this.#earlier, examples)) this.#host.claim(line);
    this.#earlier = [];
    this.#run = undefined;
    return true;
  }

  #closeEntry(): void {
    if (this.#entry && !this.#inPending) {
      const { test, body } = this.#entry;
      for (const failure of readRspecFailure(body)) this.#run!.failures.push({ ...test, ...failure });
      this.#failedIds.add(test.id.replace(/ FIXED$/, ""));
    }
    this.#entry = undefined;
  }
}

const PROGRESS = /^(?:[.F*]*|Randomized with seed \d+)$/;
const NESTED = /^(?: {2})+\S/;

/** Picks what the progress or documentation formatter printed out of the lines before a run's results. */
function progressLines(lines: Line[], examples: number): Line[] {
  const start = lines.findIndex((_, index) => isTopGroup(lines, index));
  const tree = start < 0
    ? []
    : lines.filter(({ text }, index) => index >= start && (NESTED.test(text) || isTopGroup(lines, index)));
  // Any text can be an example's name. So the tree counts only if it has a leaf for each example, and no more.
  const leaves = tree.filter((line, index) => depth(line) > 0 && depth(tree[index + 1]) <= depth(line));
  const descends = tree.every((line, index) => depth(tree[index + 1]) <= depth(line) + 2);
  const progress = lines.filter(({ text }) => PROGRESS.test(text));
  return descends && leaves.length === examples ? progress.concat(tree) : progress;
}

function isTopGroup(lines: Line[], index: number): boolean {
  return lines[index - 1]?.text === "" && depth(lines[index]) === 0 && depth(lines[index + 1]) === 2;
}

function depth(line: Line | undefined): number {
  return line?.text.search(/\S/) ?? 0;
}
