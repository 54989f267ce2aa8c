import { isJavaFrame } from "../../src/formats/traces/java.ts";
import { logLevel } from "../../src/text/log-level.ts";
import { matters } from "../../src/text/matters.ts";
import type { Host, Line } from "../types.ts";

/** The pipeline holds only so many lines for a later claim. */
export const HELD_LINES = 2000;
/** So few records are more likely a question of the user's than noise. */
const FEW_RECORDS = 10;

const BANNER_END = /^ *:: Spring Boot :: +\(v[\w.-]+\)$/;
const BANNER_ART = /^[ .,'`|()=_\\/]*$/;
/** The end of a start-up, whether or not it succeeded. */
const STARTED =
  /\bStarted \S+ in [\d.]+ seconds| started in [\d.]+s\. |\bStartup completed in \d+ms| Application run failed$/;
const SHUTDOWN = "ShutdownHook]";
/** When a context fails, Spring Boot lists each of its hundreds of automatic configurations. */
const CONDITIONS = "CONDITIONS EVALUATION REPORT";
const CONDITION = /^(?: {3,}\S| *[-=]+$| *[A-Z][a-z ]+:$)/;
/** Hibernate prints its statements without a level. */
const STATEMENT = /^ *Hibernate: \S/;

/**
 * What the code under test prints during a build. An application's start-up and shutdown are counted, and so are many routine log
 * records of tests that pass. Warnings, errors and plain prints stay.
 */
export class Prints {
  readonly #host: Host;
  /** Unclaimed lines, of tests that have no result yet. */
  #open: Line[] = [];
  /** Unclaimed routine records of tests that have passed. */
  readonly #passed: Line[] = [];
  #passedRecords = 0;
  #omitted = 0;
  #inConditions = false;
  /** The indented lines under a routine record that ends in a colon. They go where the record goes. */
  readonly #continuations = new WeakSet<Line>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** How many lines were left out, for a report's counts. */
  get counts(): Record<string, number> | undefined {
    return this.#omitted > 0 ? { "log lines omitted": this.#omitted } : undefined;
  }

  /** Notes an unclaimed line. */
  add(line: Line): void {
    this.#inConditions = line.text.trim() === CONDITIONS || (this.#inConditions && CONDITION.test(line.text));
    if (this.#inConditions) return this.#omit([line]);
    if (this.#continuesRoutine(line)) this.#continuations.add(line);
    this.#open.push(line);
    if (BANNER_END.test(line.text)) {
      const start = this.#open.findLastIndex((earlier) => earlier !== line && !BANNER_ART.test(earlier.text));
      this.#omit(this.#open.splice(start + 1));
    } else if (STARTED.test(line.text)) this.#omit(this.#takeRoutine());
    else if (line.text.includes(SHUTDOWN) && isRoutine(line.text)) this.#omit(this.#open.splice(-1));
    else if (this.#open.length > HELD_LINES) {
      const latest = this.#open.splice(HELD_LINES / 2);
      this.#omit(this.#takeRoutine());
      this.#open = latest;
    }
  }

  /** The tests that printed the lines so far have passed. Returns whether any of those lines may still be shown. */
  pass(): boolean {
    const routine = this.#takeRoutine();
    const others = this.#open.splice(0);
    this.passRoutine(routine);
    return others.length > 0 || (routine.length > 0 && this.#passed.length > 0);
  }

  /** Notes routine records of something that went well. They are counted once there are many. */
  passRoutine(lines: readonly Line[]): void {
    for (const line of lines) this.#passed.push(line);
    this.#passedRecords += lines.length;
    if (this.#passedRecords > FEW_RECORDS) this.#omit(this.#passed.splice(0));
  }

  /** Leaves the lines so far where they are. */
  keep(): void {
    this.#open = [];
  }

  /** Claims the lines so far, as the output of a failed test. */
  take(): string[] {
    for (const line of this.#open) this.#host.claim(line);
    return this.#open.splice(0).map(({ text }) => text);
  }

  #continuesRoutine({ text, stream }: Line): boolean {
    const last = this.#open.at(-1);
    if (last?.stream !== stream || !/^\s+\S/.test(text) || isJavaFrame(text) || matters(text)) return false;
    return this.#continuations.has(last) || (/: ?$/.test(last.text) && isRoutine(last.text));
  }

  #takeRoutine(): Line[] {
    const routine = new Set(this.#open.filter((line) => isRoutine(line.text) || this.#continuations.has(line)));
    this.#open = this.#open.filter((line) => !routine.has(line));
    return [...routine];
  }

  #omit(lines: readonly Line[]): void {
    for (const line of lines) this.#host.claim(line);
    this.#omitted += lines.length;
  }
}

export function isSpringBanner(text: string): boolean {
  return BANNER_END.test(text);
}

function isRoutine(text: string): boolean {
  const level = logLevel(text.trimStart());
  return level === "INFO" || level === "DEBUG" || STATEMENT.test(text);
}
