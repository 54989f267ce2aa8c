import type { Failure, Host, Line } from "../types.ts";
import { dedent } from "../kit/mod.ts";
import { readJvmException } from "./exception.ts";

const EVENT = / (PASSED|FAILED|SKIPPED|STARTED|STANDARD_OUT|STANDARD_ERROR)$/;
export const TOTALS = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$/;
/** Gradle's default for an exception: its type and the test's line, without the message, which a JUnit file can add. */
const SHORT_FORM = /^([\w.$]+) at ([\w$]+\.\w+):(\d+)$/;

/** Reads the test events of a Gradle build, and adds up its test tasks. */
export class GradleTests {
  readonly #host: Host;
  readonly #failures: Failure[] = [];
  readonly #counts = { failed: 0, passed: 0, skipped: 0 };
  /** Events that no totals cover: a task without failures prints none. */
  readonly #listed = { passed: 0, skipped: 0 };
  #open: { id: string; body: string[]; output?: string[] } | undefined;
  /** What the latest test printed. The user asked to see it, so it is claimed only for a failure. */
  #printed: { id: string; lines: Line[]; open: boolean } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get inRecord(): boolean {
    return this.#open !== undefined || Boolean(this.#printed?.open);
  }

  /** Whether every failure was printed with its message. */
  get explained(): boolean {
    return this.#failures.length > 0 && this.#failures.every(({ frames }) => frames);
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.inRecord && (text === "" || text.startsWith("    "))) {
      if (this.#open) this.#open.body.push(text);
      else this.#printed!.lines.push(line);
      return this.#open !== undefined;
    }
    this.#close();
    const totals = TOTALS.exec(text);
    if (totals) return this.#total(...totals.slice(1).map((count) => Number(count ?? 0)));
    const event = /^[^\s>].* > /.test(text) ? EVENT.exec(text) : null;
    if (!event) return false;
    const id = text.slice(0, event.index);
    if (event[1].startsWith("STANDARD_")) {
      this.#printed = { id, lines: this.#printed?.id === id ? this.#printed.lines : [], open: true };
      this.#printed.lines.push(line);
      return false;
    }
    if (event[1] === "FAILED") this.#open = { id, body: [], output: this.#takePrinted(id) };
    else if (event[1] !== "STARTED") this.#listed[event[1] === "PASSED" ? "passed" : "skipped"]++;
    return true;
  }

  finish(complete: boolean): { failures: Failure[]; counts?: Record<string, number> } {
    this.#close();
    const counts = { ...this.#counts };
    if (complete && this.#listed.passed > 0) {
      counts.passed += this.#listed.passed;
      counts.skipped += this.#listed.skipped;
    }
    return { failures: this.#failures, counts: counts.failed + counts.passed > 0 ? counts : undefined };
  }

  #total(...[completed, failed, skipped]: number[]): true {
    const passed = completed - failed - skipped;
    this.#counts.failed += failed;
    this.#counts.passed += passed;
    this.#counts.skipped += skipped;
    this.#listed.passed = Math.max(0, this.#listed.passed - passed);
    this.#listed.skipped = Math.max(0, this.#listed.skipped - skipped);
    return true;
  }

  #takePrinted(id: string): string[] | undefined {
    if (this.#printed?.id !== id) return undefined;
    const { lines } = this.#printed;
    this.#printed = undefined;
    for (const line of lines) this.#host.claim(line);
    return dedent(lines.map(({ text }) => text).filter((text) => text.startsWith(" ")));
  }

  #close(): void {
    if (this.#printed) this.#printed.open = false;
    if (!this.#open) return;
    const { id, body, output } = this.#open;
    const [first = "", ...causes] = dedent(body);
    const [, type, file, line] = SHORT_FORM.exec(first) ?? [];
    this.#failures.push(
      type
        ? { id, output, message: "", file, line: Number(line), details: [type, ...causes.map((cause) => cause.trim())] }
        : { id, output, ...readJvmException(body, id) },
    );
    this.#open = undefined;
  }
}
