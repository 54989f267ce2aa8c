import type { Failure, Host, Line } from "../types.ts";
import { dedent } from "../kit/mod.ts";
import { readJvmException } from "./exception.ts";
import type { Prints } from "./prints.ts";

export const EVENT = / (PASSED|FAILED|SKIPPED|STARTED|STANDARD_OUT|STANDARD_ERROR)$/;
export const TOTALS = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$/;
/** Gradle's default for an exception: its type and the test's line, without the message, which a JUnit file can add. */
const SHORT_FORM = /^([\w.$]+) at (([\w$]+)\.\w+):(\d+)$/;
const CAUSE = "Caused by: ";
const TEST_CLASS = /(?:Tests?|IT|Spec|TestCase)$|^Test/;

/** Reads the test events of a Gradle build, and adds up its test tasks. */
export class GradleTests {
  /** The task that is running. */
  task: string | undefined;
  readonly #host: Host;
  readonly #prints: Prints;
  readonly #failures: Failure[] = [];
  readonly #counts = { failed: 0, passed: 0, skipped: 0 };
  /** Events that no totals cover: a task without failures prints none. */
  readonly #listed = { failed: 0, passed: 0, skipped: 0 };
  #open: { id: string; body: string[]; output?: string[] } | undefined;
  /** The test that printed last, and its headings, of which the latest may still be getting lines. */
  #printer: { id: string; headings: Line[]; isOpen: boolean } | undefined;

  constructor(host: Host, prints: Prints) {
    this.#prints = prints;
    this.#host = host;
  }

  get inRecord(): boolean {
    return this.#open !== undefined || Boolean(this.#printer?.isOpen);
  }

  /** Whether every failure was printed with its message. */
  get explained(): boolean {
    return this.#failures.length > 0 && this.#failures.every(({ frames }) => frames);
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.inRecord && (text === "" || text.startsWith("    "))) {
      if (this.#open) this.#open.body.push(text);
      else if (text.trim() !== "") this.#prints.add(line);
      return this.#open !== undefined || text.trim() === "";
    }
    this.#close();
    const totals = TOTALS.exec(text);
    if (totals) return this.#total(totals.slice(1).map((count) => Number(count ?? 0)));
    const event = /^[^\s>].* > /.test(text) ? EVENT.exec(text) : null;
    if (!event) return false;
    const id = text.slice(0, event.index);
    const [, kind] = event;
    if (kind === "STARTED") return true;
    if (this.#printer && (this.#printer.id !== id || kind === "PASSED")) this.#passPrinter();
    if (kind.startsWith("STANDARD_")) {
      this.#printer = { id, headings: [...this.#printer?.headings ?? [], line], isOpen: true };
      return false;
    }
    if (kind === "FAILED") this.#open = { id, body: [], output: this.#takePrinted() };
    this.#listed[kind === "FAILED" ? "failed" : kind === "PASSED" ? "passed" : "skipped"]++;
    return true;
  }

  /** With `addsListed`, the counts include the events that no totals cover. */
  finish(addsListed: boolean): { failures: Failure[]; counts?: Record<string, number> } {
    this.#close();
    if (addsListed && this.#printer) this.#passPrinter();
    const counts = { ...this.#counts };
    if (addsListed && this.#listed.passed + this.#listed.failed > 0) {
      for (const word of ["failed", "passed", "skipped"] as const) counts[word] += this.#listed[word];
    }
    return { failures: this.#failures, counts: counts.failed + counts.passed > 0 ? counts : undefined };
  }

  #total([completed, failed, skipped]: number[]): true {
    const passed = completed - failed - skipped;
    this.#counts.failed += failed;
    this.#counts.passed += passed;
    this.#counts.skipped += skipped;
    this.#listed.failed = Math.max(0, this.#listed.failed - failed);
    this.#listed.passed = Math.max(0, this.#listed.passed - passed);
    this.#listed.skipped = Math.max(0, this.#listed.skipped - skipped);
    return true;
  }

  /** A heading goes with its test's lines, where none of those is left. */
  #passPrinter(): void {
    if (!this.#prints.pass()) { for (const line of this.#printer!.headings) this.#host.claim(line); }
    this.#printer = undefined;
  }

  #takePrinted(): string[] | undefined {
    if (!this.#printer) return undefined;
    for (const line of this.#printer.headings) this.#host.claim(line);
    this.#printer = undefined;
    return dedent(this.#prints.take());
  }

  #close(): void {
    if (this.#printer) this.#printer.isOpen = false;
    if (!this.#open) return;
    const { id, body, output } = this.#open;
    const failure = readShortForm(dedent(body), id) ?? readJvmException(body, id);
    // Several projects, or several kinds of test, may have a class of one name.
    const task = this.task === undefined || this.task === ":test" ? "" : `${this.task} `;
    this.#failures.push({ id: task + id, output, ...failure });
    this.#open = undefined;
  }
}

function readShortForm([first = "", ...rest]: string[], id: string): Omit<Failure, "id"> | undefined {
  const [, type, file, className, line] = SHORT_FORM.exec(first) ?? [];
  if (!type) return undefined;
  const lines = rest.map((text) => text.trim());
  const causes = lines.filter(isCause).map((text) => ({ message: text.slice(CAUSE.length) }));
  const details = lines.filter((text) => !isCause(text));
  // Where the test's class is not in the trace, Gradle names the innermost frame, which may be a library's.
  const isOwn = id.includes(className) || TEST_CLASS.test(className);
  return { message: "", causes, details: [isOwn ? type : first, ...details], ...isOwn && { file, line: Number(line) } };
}

function isCause(text: string): boolean {
  return text.startsWith(CAUSE);
}
