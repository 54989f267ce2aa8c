import { isJavaFrame, isJavaLibraryFrame } from "../../src/formats/traces/java.ts";
import { sumCounts } from "../../src/report/headline.ts";
import { matters } from "../../src/text/matters.ts";
import { linesBefore } from "../kit/mod.ts";
import type { Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { isDownload, isMavenNoise } from "./maven-noise.ts";
import { HELD_LINES, isSpringBanner, Prints } from "./prints.ts";
import { Surefire } from "./surefire.ts";

const LEVEL = /^\[(INFO|WARNING|ERROR)\](?: |$)/;
const START = "[INFO] Scanning for projects...";
/** Quiet and cut-off logs start elsewhere. */
const SIGN =
  /^\[(?:INFO|WARNING|ERROR)\] (?:Tests run: \d|--- \S+ .*@|BUILD (?:SUCCESS|FAILURE)$|COMPILATION ERROR|Failed to execute goal)|<<< (?:FAILURE|ERROR)!|^\[ERROR\] .+ -> \[Help 1\]$/;
const MODULE = /^(.{1,200}?) \.* ?(FAILURE \[[^\]]+\]|SKIPPED)$/;
const GOAL = /^Failed to execute goal (?:[\w.-]+:(\S+) \(\S+\) )?on project (\S+): ?/;
const TESTS_FAILED = "There are test failures.";
const LAUNCHER = /(?:^|\/)mvn[wd]?$/;
const STEP = /^--- \S+ .*@ (\S+) ---$/;
/** With a goal named, a plugin's lines may be the answer. With these flags, the next step does not show that one passed. */
const NEEDS_STEP_LINES = /^(?:[\w.-]+:[\w.:@-]+|-fae|-fn|--fail-(?:at-end|never)|-X|--debug)$/;
const PLACED = /\.\w{1,8}: ?[[(]?\d/;
const HELP = / -> \[Help \d+\]$/;
const ENCODING = /^(?:Using platform encoding|File encoding has not been set)/;

export function createReader(host: Host): Reader {
  return new MavenReader(host);
}

class MavenReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  #build: Build | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const prefix = LEVEL.exec(line.text);
    const text = line.text.slice(prefix?.[0].length);
    if (this.state === "idle" && !this.#opens(line.text)) return isDownload(text);
    if (!this.#build || (line.text === START && this.state === "running")) this.#start(line.text === START);
    const build = this.#build!;
    // What follows Maven's last line is another program's.
    if (build.ended && !prefix && !build.tests.inRecord && !/^\s+\S/.test(text)) {
      this.finish();
      return false;
    }
    const claimed = build.read(line, prefix?.[1], text);
    this.state = build.tests.inRecord ? "record" : "running";
    return claimed;
  }

  finish(): void {
    const report = this.#build?.toReport();
    if (report) this.#host.report(report);
    this.#build = undefined;
    this.state = "idle";
  }

  /** Under `-q`, a build that passes prints nothing but what its tests do. */
  #opens(text: string): boolean {
    return text === START || SIGN.test(text) || (isSpringBanner(text) && this.#host.mentions(LAUNCHER));
  }

  #start(seesStart: boolean): void {
    this.finish();
    this.#build = new Build(this.#host, seesStart);
    if (seesStart || !(this.#host.partial || this.#host.mentions(LAUNCHER))) return;
    // The lines above the first sure sign were the build's too.
    for (const line of linesBefore(this.#host)) {
      const [prefix, level] = LEVEL.exec(line.text) ?? [];
      const isNoise = prefix ? isMavenNoise(level, line.text.slice(prefix.length)) : isJavaLibraryFrame(line.text);
      if (isNoise) this.#host.claim(line);
      else if (!prefix) this.#build.prints.add(line);
    }
  }
}

class Build {
  readonly tests: Surefire;
  readonly prints: Prints;
  ended = false;
  readonly #isPartial: boolean;
  /** Modules are built side by side, so a line does not show whose it is. */
  #isParallel = false;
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
  #warnedOfEncoding = false;
  /** The unclaimed `INFO` lines of the plugin at work, where the command ran it only as part of a phase. */
  readonly #stepLines: Line[] | undefined;

  constructor(host: Host, sawStart: boolean) {
    this.prints = new Prints(host);
    this.tests = new Surefire(host, this.prints, sawStart && !host.partial);
    this.#isPartial = Boolean(host.partial);
    this.#sawStart = sawStart;
    if (host.args && !host.partial && !host.mentions(NEEDS_STEP_LINES)) this.#stepLines = [];
  }

  read(line: Line, level: string | undefined, text: string): boolean {
    const claimed = this.#readOwn(line, level, text);
    if (!claimed && (!level || this.tests.running)) this.prints.add(line);
    else if (level === "INFO") this.#noteStep(line, text, claimed);
    return claimed;
  }

  /** A plugin's lines are routine once the build has gone on. */
  #noteStep(line: Line, text: string, claimed: boolean): void {
    const lines = this.#stepLines;
    if (!lines || this.#isParallel) return;
    if (STEP.test(text) || text === "BUILD SUCCESS") this.prints.passRoutine(lines.splice(0));
    else if (!claimed && lines.length < HELD_LINES && !matters(text) && !/skip|^No tests/i.test(text)) lines.push(line);
  }

  #readOwn(line: Line, level: string | undefined, text: string): boolean {
    if (level === "INFO") {
      this.#isParallel ||= text.startsWith("Using the MultiThreadedBuilder ");
      if (!this.#isParallel) this.tests.module = STEP.exec(text)?.[1] ?? this.tests.module;
    }
    if (!this.tests.inRecord && isMavenNoise(level, text)) return true;
    if (this.tests.read(line, level, text)) return true;
    // So Maven goes on after failures that it was told to ignore.
    if (text === TESTS_FAILED && this.tests.counts) return true;
    if (level === "ERROR") return this.#readFault(text);
    if (level === "WARNING" && ENCODING.test(text)) {
      const repeated = this.#warnedOfEncoding;
      this.#warnedOfEncoding = true;
      // Only another encoding can garble a file.
      return repeated || text.includes("UTF-8");
    }
    return isMavenNoise(level, text) || (level === "INFO" && this.#readOutcome(text));
  }

  toReport(): Report | undefined {
    const failures = this.tests.finish();
    const { counts, seen, diagnostics, running, awaitsTotals } = this.tests;
    const testsFailed = Boolean(counts?.failed || counts?.errors);
    for (const { phase, lines } of this.#faults) {
      if (testsFailed) lines.delete(TESTS_FAILED);
      const [message, ...details] = lines;
      if (message) failures.push({ id: "", phase, message, details });
    }
    if (this.#compiling && !this.#sawPlacedError) {
      failures.push({ id: "", phase: this.#compiling, message: "Compilation failure" });
    }
    const unfinished = !this.ended && (this.#sawStart || awaitsTotals);
    if (!unfinished && failures.length === 0 && this.#verdict !== "BUILD FAILURE") this.prints.pass();
    const report = { tool: "maven", verdict: this.#describe(testsFailed), failures, diagnostics };
    const known = sumCounts(counts, this.#isPartial ? seen : undefined, this.prints.counts);
    if (!known && !report.verdict && !unfinished && failures.length + diagnostics.length === 0) return;
    // Other modules' totals may have been filtered out.
    const isPart = this.#isPartial && (known !== undefined || !this.ended);
    if (isPart) return { ...report, seen: known, unfinished: true, partial: true };
    return { ...report, counts: known, unfinished, running };
  }

  #describe(testsFailed: boolean): string | undefined {
    if (this.#failedModules.length > 0) {
      const skipped = this.#skippedModules > 0 ? `; modules skipped: ${this.#skippedModules}` : "";
      return `BUILD FAILURE in ${this.#failedModules.join(", ")}${skipped}`;
    }
    const implied = !this.#isPartial && this.tests.counts && (testsFailed ? "BUILD FAILURE" : "BUILD SUCCESS");
    return this.#verdict === implied ? undefined : this.#verdict;
  }

  #readOutcome(text: string): boolean {
    const [, module, outcome] = MODULE.exec(text) ?? [];
    if (outcome === "SKIPPED") this.#skippedModules++;
    else if (outcome) this.#failedModules.push(module);
    else if (/^BUILD (?:SUCCESS|FAILURE)$/.test(text)) this.#end(text);
    else return false;
    return true;
  }

  #end(verdict: string): void {
    this.#verdict = verdict;
    this.ended = true;
  }

  #readFault(text: string): boolean {
    this.#sawPlacedError ||= PLACED.test(text);
    const goal = GOAL.exec(text);
    const message = text.slice(goal?.[0].length).replace(HELP, "");
    if (goal || (HELP.test(text) && !this.#inFault)) {
      this.#end("BUILD FAILURE");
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
