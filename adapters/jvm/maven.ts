import { isJavaFrame } from "../../src/formats/traces/java.ts";
import type { Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { isDownload, isMavenNoise } from "./maven-noise.ts";
import { deeperLibraryFrames } from "./exception.ts";
import { Surefire } from "./surefire.ts";

const LEVEL = /^\[(INFO|WARNING|ERROR)\](?: |$)/;
const START = "[INFO] Scanning for projects...";
/** Quiet and cut-off logs start elsewhere. */
const SIGN =
  /^\[(?:INFO|ERROR)\] (?:Tests run: \d|--- \S+ .*@|BUILD (?:SUCCESS|FAILURE)$|COMPILATION ERROR|Failed to execute goal)|<<< (?:FAILURE|ERROR)!|^\[ERROR\] .+ -> \[Help 1\]$/;
const MODULE = /^(.{1,200}?) \.* ?(FAILURE \[[^\]]+\]|SKIPPED)$/;
const GOAL = /^Failed to execute goal (?:[\w.-]+:(\S+) \(\S+\) )?on project (\S+): ?/;
const PLACED = /\.\w{1,8}: ?[[(]?\d/;
const HELP = / -> \[Help \d+\]$/;
const ENCODING = /^(?:Using platform encoding|File encoding has not been set)/;

export function createReader(host: Host): Reader {
  return new MavenReader(host);
}

class MavenReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #builds: Build[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const prefix = LEVEL.exec(line.text);
    const text = line.text.slice(prefix?.[0].length);
    if (this.state === "idle" && line.text !== START && !SIGN.test(line.text)) return isDownload(text);
    if (this.state === "idle" || (line.text === START && this.state === "running")) {
      this.#builds.push(new Build(this.#host, line.text === START));
    }
    const build = this.#builds.at(-1)!;
    // What follows Maven's last line is another program's.
    const left = build.ended && !prefix && !build.tests.inRecord && !/^\s+\S/.test(text);
    const claimed = !left && build.read(line, prefix?.[1], text);
    this.state = left ? "idle" : build.tests.inRecord ? "record" : "running";
    return claimed;
  }

  finish(): Report[] {
    return this.#builds.flatMap((build) => build.finish());
  }
}

class Build {
  readonly tests: Surefire;
  ended = false;
  readonly #sawStart: boolean;
  #verdict: string | undefined;
  readonly #failedModules: string[] = [];
  #skippedModules = 0;
  /** Why the build failed, by Maven's closing lines. A crashed fork has each of them twice. */
  readonly #faults: { phase?: string; lines: Set<string> }[] = [];
  #inFault = false;
  /** The goal that failed to compile. It is worth saying only where no error has a place. */
  #compiling: string | undefined;
  #sawPlacedError = false;
  readonly #isLibraryFrame = deeperLibraryFrames();
  #warnedOfEncoding = false;

  constructor(host: Host, sawStart: boolean) {
    this.tests = new Surefire(host, sawStart);
    this.#sawStart = sawStart;
  }

  read(line: Line, level: string | undefined, text: string): boolean {
    if (!this.tests.inRecord && isMavenNoise(level, text)) return true;
    if (this.tests.read(line, level, text)) return true;
    if (level === "ERROR") return this.#readFault(text);
    if (level === "WARNING" && ENCODING.test(text)) {
      const repeated = this.#warnedOfEncoding;
      this.#warnedOfEncoding = true;
      // Only another encoding can garble a file.
      return repeated || text.includes("UTF-8");
    }
    if (this.#isLibraryFrame(text) && !this.tests.running) return true;
    return isMavenNoise(level, text) || (level === "INFO" && this.#readOutcome(text));
  }

  finish(): Report[] {
    const failures = this.tests.finish();
    const { counts, diagnostics, running, awaitsTotals } = this.tests;
    const testsFailed = Boolean(counts?.failed || counts?.errors);
    for (const { phase, lines } of this.#faults) {
      if (testsFailed) lines.delete("There are test failures.");
      const [message, ...details] = lines;
      if (message) failures.push({ id: "", phase, message, details });
    }
    if (this.#compiling && !this.#sawPlacedError) {
      failures.push({ id: "", phase: this.#compiling, message: "Compilation failure" });
    }
    const unfinished = !this.ended && (this.#sawStart || awaitsTotals);
    const verdict = this.#describe(testsFailed);
    if (!counts && !verdict && !unfinished && failures.length === 0) return [];
    return [{ tool: "maven", counts, verdict, failures, diagnostics, unfinished, running }];
  }

  #describe(testsFailed: boolean): string | undefined {
    if (this.#failedModules.length > 0) {
      const skipped = this.#skippedModules > 0 ? `; modules skipped: ${this.#skippedModules}` : "";
      return `BUILD FAILURE in ${this.#failedModules.join(", ")}${skipped}`;
    }
    const implied = this.tests.counts && (testsFailed ? "BUILD FAILURE" : "BUILD SUCCESS");
    return this.#verdict === implied ? undefined : this.#verdict;
  }

  #readOutcome(text: string): boolean {
    const [, module, outcome] = MODULE.exec(text) ?? [];
    if (outcome === "SKIPPED") this.#skippedModules++;
    else if (outcome) this.#failedModules.push(module);
    else if (/^BUILD (?:SUCCESS|FAILURE)$/.test(text)) [this.#verdict, this.ended] = [text, true];
    else return false;
    return true;
  }

  #readFault(text: string): boolean {
    this.#sawPlacedError ||= PLACED.test(text);
    const goal = GOAL.exec(text);
    const message = text.slice(goal?.[0].length).replace(HELP, "");
    if (goal || (HELP.test(text) && !this.#inFault)) {
      [this.#verdict, this.ended] = ["BUILD FAILURE", true];
      // The compilers' readers take the errors that follow.
      this.#inFault = !/^Compilation failure(?::? ?$|: Compilation failure)/.test(message);
      const phase = goal?.[1] && `${goal[1]} on project ${goal[2]}`;
      if (this.#inFault) this.#faults.push({ phase, lines: new Set(message ? [message] : []) });
      else this.#compiling = phase;
    } else if (!this.#inFault) return false;
    else if (!isJavaFrame(text)) {
      this.#faults.at(-1)!.lines.add(message.replace(/^org\.apache\.maven\.surefire\.[\w.]+Exception: /, ""));
    }
    return true;
  }
}
