import { GOROUTINE, placeOfCall } from "../../src/formats/traces/go.ts";
import { linesBefore } from "../kit/mod.ts";
import type { Host, Line } from "../types.ts";
import { isLogLine } from "./test-log.ts";

/** The pipeline holds only so many lines for a later claim, so those of a test beyond its latest are claimed at once. */
export const UNCLAIMED_LINES = 1000;

const FEW_TESTS = 10;
const FEW_PRINTS = 20;
/** The errors of a package that is still being built can land in the middle of another's test. */
const BUILD_ERROR = /^# \S+|^\S+\.go:\d+:\d+: /;
/** A record of `log`, `slog`, logrus, zap or zerolog. */
const RECORD = /^(?:\d{4}[/-]\d\d[/-]\d\d[ T]\d\d:\d\d:\d\d|time="?\d{4}-|\{"(?:time|level)":)/;

/**
 * What passing and skipped tests wrote under `-v`. A run of a few tests is made to see just that, so it stays. In a
 * larger one it is counted: `t.Log` at once, and prints once there are many.
 */
export class PassingOutput {
  readonly #host: Host;
  readonly #selectsTests: boolean;
  readonly #logs: Line[] = [];
  readonly #prints: Line[] = [];
  /** Of tests that the user chose, only those that wrote something count. */
  #tests = 0;
  #countsPrints = false;
  /** How many lines were claimed. */
  omitted = 0;

  constructor(host: Host) {
    this.#host = host;
    this.#selectsTests = host.mentions(/^--?(?:test\.)?run\b/);
  }

  add(test: string, all: readonly Line[]): void {
    if (!this.#selectsTests) this.#tests++;
    else if (all.length > 0 && !test.includes("/")) this.#tests++;
    if (all.length > 0) this.#sort(all);
    if (this.#tests <= FEW_TESTS) return;
    if (this.#logs.length > 0) this.#claim(this.#logs);
    if (this.#prints.length > (this.#countsPrints ? 0 : FEW_PRINTS)) {
      this.#countsPrints = true;
      this.#claim(this.#prints);
    }
  }

  #sort(all: readonly Line[]): void {
    const lines = all.slice(-UNCLAIMED_LINES);
    this.omitted += all.length - lines.length;
    let isLog = false;
    for (const line of lines) {
      isLog = isLogLine(line.text, isLog);
      if (isLog) this.#logs.push(line);
      else if (!BUILD_ERROR.test(line.text)) this.#prints.push(line);
    }
  }

  #claim(lines: Line[]): void {
    this.omitted += lines.length;
    for (const line of lines.splice(0)) this.#host.claim(line);
  }
}

/** Claims the log records among unclaimed lines, where they are too many to read. */
export function claimLoggedLines(host: Host, lines: readonly Line[]): Line[] {
  return claimMany(host, lines.filter(({ text }) => RECORD.test(text)));
}

/**
 * Claims what was printed since a package's last failure, where that is too much to read, and counts it. Beside a stack
 * trace or a race, which may be those of a failed test's goroutine, only log records go.
 */
export function claimLaterPrints(host: Host): number {
  const lines = linesBefore(host);
  const hasTrouble = lines.some(({ text }) => GOROUTINE.test(text) || text === "WARNING: DATA RACE");
  return (hasTrouble ? claimLoggedLines(host, lines) : claimMany(host, lines)).length;
}

function claimMany(host: Host, lines: Line[]): Line[] {
  if (lines.length <= FEW_PRINTS) return [];
  for (const line of lines) host.claim(line);
  return lines;
}

/** Where these lines hold stack traces, each with the line above it, which says what happened. */
export function traceIndexes(lines: readonly string[]): number[] {
  const indexes = new Set<number>();
  lines.forEach((text, index) => {
    if (GOROUTINE.test(text)) indexes.add(Math.max(index - 1, 0)).add(index);
    else if (indexes.size > 0 && text[0] !== " " && placeOfCall(lines, index)) indexes.add(index).add(index + 1);
  });
  return [...indexes];
}
