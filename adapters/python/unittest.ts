import type { Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { readCounts } from "./unittest-counts.ts";
import { type Block, readFailure } from "./unittest-failure.ts";
import { Progress } from "./unittest-progress.ts";

const THICK_RULE = "=".repeat(70);
const THIN_RULE = "-".repeat(70);
const TITLE = /^(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(.*)?|Doctest: .+)$/;
const RAN = /^Ran (\d+) tests? in (\d+\.\d+)s$/;
const VERDICT = /^(?:OK|FAILED|NO TESTS RAN)(?: \(([a-z][a-z=\d, ]*)\))?$/;

export function createReader(host: Host): Reader {
  return new UnittestReader(host);
}

class UnittestReader implements Reader {
  readonly #host: Host;
  readonly #reports: Report[] = [];
  #progress: Progress | undefined;
  #blocks: Block[] = [];
  /** The last four lines, oldest first: as many as the closing summary has. */
  readonly #recent: Line[] = [];
  #awaitsNext = false;
  /** A summary that a test may have printed. It counts only where no other does. */
  #doubted: { lines: Line[]; report: Report } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#blocks.length > 0 ? "record" : this.#progress || this.#awaitsNext ? "running" : "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.state !== "idle" && line.stream !== this.#recent.at(-1)?.stream) return false;
    if (this.state === "idle") {
      const [earlier] = this.#host.before();
      this.#recent.splice(0, 4, ...earlier ? [earlier] : []);
    }
    const previous = this.#recent.at(-1);
    if (this.#recent.push(line) > 4) this.#recent.shift();
    this.#awaitsNext = text === THICK_RULE;

    const title = TITLE.exec(text);
    const open = this.#blocks.at(-1);
    const followsSuccess = open?.kind === "UNEXPECTED SUCCESS" && !open.body;
    if (title && (previous?.text === THICK_RULE || followsSuccess)) return this.#openBlock(title, previous!);
    if (VERDICT.test(text) && this.#readSummary()) return true;
    if (open) {
      if (open.body) open.body.push(text);
      else if (text === THIN_RULE) open.body = [];
      return true;
    }
    if (!this.#progress && (Progress.opens(text) || (RAN.test(text) && previous?.text === THIN_RULE))) this.#begin();
    if (RAN.test(previous?.text ?? "")) return false;
    return this.#progress?.read(line, previous) ?? false;
  }

  finish(): Report[] {
    const progress = this.#progress;
    if (this.#doubted && this.#blocks.length === 0 && !progress?.running) {
      if (this.#reports.length > 0) return this.#reports;
      for (const line of this.#doubted.lines) this.#host.claim(line);
      return [this.#doubted.report];
    }
    if (!progress) return this.#reports;
    const failures = [...this.#failures(), ...progress.failures.slice(this.#blocks.length)];
    const running = progress.running && readFailure(progress.running, []).id;
    return [...this.#reports, { tool: "unittest", failures, unfinished: true, running }];
  }

  #begin(): void {
    this.#progress = new Progress(this.#host);
    this.#progress.readEarlier();
  }

  #openBlock([, kind, title]: RegExpExecArray, rule: Line): true {
    if (!this.#progress) this.#begin();
    if (this.#blocks.length === 0) this.#host.claim(rule);
    this.#blocks.at(-1)?.body?.pop();
    this.#blocks.push({ kind, title });
    return true;
  }

  #readSummary(): boolean {
    const [rule, ran, blank, verdict] = this.#recent.map(({ text }) => text);
    const [, total, seconds] = RAN.exec(ran ?? "") ?? [];
    if (!total || blank !== "" || verdict === undefined || !this.#progress) return false;
    const { counts, faults } = readCounts(VERDICT.exec(verdict)![1], Number(total), this.#blocks);
    if (faults < Math.max(this.#blocks.length, Math.sign(this.#progress.failures.length))) return false;

    this.#blocks.at(-1)?.body?.splice(rule === THIN_RULE ? -3 : -2);

    const { passedNames, tests } = this.#progress;
    const report: Report = {
      tool: "unittest",
      counts,
      verdict: total === "0" ? "no tests ran" : undefined,
      failures: this.#failures(),
      passedNames: passedNames.length === counts.passed ? passedNames : undefined,
      seconds: Number(seconds),
    };
    const lines = this.#recent.slice(rule === THIN_RULE ? 0 : 1);
    const isCertain = this.#blocks.length > 0 || (tests > 0 && tests === Number(total));
    this.#doubted = isCertain ? undefined : { lines, report };
    if (isCertain) this.#reports.push(report);
    if (isCertain && this.#blocks.length === 0) { for (const line of lines.slice(0, -1)) this.#host.claim(line); }
    this.#progress = undefined;
    this.#blocks = [];
    return isCertain;
  }

  #failures() {
    return this.#blocks.map(({ kind, title, body }) => {
      const failure = readFailure(title, body ?? []);
      return { ...failure, message: failure.message || kind };
    });
  }
}
