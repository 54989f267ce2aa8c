import type { Host, Line } from "../types.ts";
import { isLogLine } from "./test-log.ts";

/** The pipeline holds only so many lines for a later claim, so those of a test beyond its latest are claimed at once. */
export const UNCLAIMED_LINES = 1000;

const FEW_TESTS = 10;
const FEW_PRINTS = 20;
/** The errors of a package that is still being built can land in the middle of another's test. */
const BUILD_ERROR = /^# \S+|^\S+\.go:\d+:\d+: /;

/**
 * What passing and skipped tests wrote under `-v`. A run of a few tests is made to see just that, so it stays. In a
 * larger one `t.Log` is noise, and so are prints once there are many.
 */
export class PassingOutput {
  readonly #host: Host;
  readonly #selectsTests: boolean;
  readonly #logs: Line[] = [];
  readonly #prints: Line[] = [];
  #tests = 0;
  /** How many printed lines were claimed. */
  omitted = 0;

  constructor(host: Host) {
    this.#host = host;
    this.#selectsTests = host.args?.some((arg) => /^--?(?:test\.)?run\b/.test(arg)) ?? false;
  }

  /** Beside a failure, the logs of the other tests are noise however few they are. */
  noteFailure(): void {
    this.#tests = Infinity;
    this.#claim(this.#logs);
  }

  add(test: string, all: readonly Line[]): void {
    const lines = all.slice(-UNCLAIMED_LINES);
    this.omitted += all.length - lines.length;
    if (!(this.#selectsTests && test.includes("/"))) this.#tests++;
    let isLog = false;
    for (const line of lines) {
      isLog = isLogLine(line.text, isLog);
      if (isLog) this.#logs.push(line);
      else if (!BUILD_ERROR.test(line.text)) this.#prints.push(line);
    }
    if (this.#tests <= FEW_TESTS) return;
    this.#claim(this.#logs);
    if (this.omitted + this.#prints.length <= FEW_PRINTS) return;
    this.omitted += this.#prints.length;
    this.#claim(this.#prints);
  }

  #claim(lines: Line[]): void {
    for (const line of lines.splice(0)) this.#host.claim(line);
  }
}
