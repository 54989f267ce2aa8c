import { isFrame } from "../../src/formats/traces/node.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { readError } from "./error.ts";
import { indentOf, parseSeconds, RunnerReader } from "./runner.ts";

const BANNER = /^Running \d+ tests? using \d+ workers?(?:, shard \d+ of \d+)?$/;
const TITLE = /^(?:(\[[^\]]+\]) › )?([^›]+?):(\d+):\d+ › (.*)$/;
const RESULT = /^ {2}(✓|✘|-|ok|x) +\d+ (\S.*)$/;
const PROGRESS = /^\[\d+\/\d+\] (?:\(retries\) )?(.*)$/;
const DOTS = /^[·×±°FT]+$/;
const FAILURE = /^ {2}\d+\) (.*)$/;
const TOTAL = /^ {2}(\d+) (failed|interrupted|flaky|skipped|did not run|passed)(?: \((\d[\w.]+)\))?$/;
const BODY_NOISE = /^\s*(?:─+|Usage:|npx playwright show-trace .*|attachment #\d+: \S+ \([\w/+-]+\) ─*)$/;

export function createReader(host: Host): Reader {
  return new PlaywrightReader(host);
}

class PlaywrightReader extends RunnerReader {
  protected readonly tool = "playwright";
  #byTitle = new Map<string, Failure[]>();
  readonly #awaited = new Map<string, Failure>();
  /** The total whose tests are being listed. */
  #listing = "";

  protected readLine(line: Line): boolean {
    const { text } = line;
    if (BANNER.test(text)) {
      this.claimBefore(/^$/);
      this.#byTitle = new Map();
      return this.inRun();
    }
    if (!this.awake) {
      return this.#isSure(text) && this.catchUp(line, (text) => testIn(text) !== null || TOTAL.test(text));
    }
    if (text === "") return true;
    const total = TOTAL.exec(text);
    if (total) {
      this.#listing = total[2];
      this.run.counts = { ...this.run.counts, [this.#listing]: Number(total[1]) };
      if (total[3]) this.run.seconds = parseSeconds(total[3]);
      return true;
    }
    const title = withoutRule(text.trim());
    if (this.run.counts && indentOf(text) === 4 && TITLE.test(title)) return this.#readListed(title);
    const failed = FAILURE.exec(text)?.[1];
    const [, mark] = RESULT.exec(text) ?? [];
    const test = testIn(text);
    if (!test) {
      if (this.run.counts) this.awake = this.#listing !== "passed" || this.run.seconds === undefined;
      return !this.run.counts && DOTS.test(text);
    }
    // More results follow, so a test printed those totals.
    this.run.counts = undefined;
    if (failed) return this.openBlock(line, (text) => indentOf(text) >= 4, (body) => this.#readFailure(test, body));
    if (mark === "✓" || mark === "ok") this.run.passed(test[4].replace(/ \([\d.]+m?s\)$/, ""));
    else if (mark === "✘" || mark === "x") this.#await(test);
    else if (!mark) this.run.running = test[4];
    return true;
  }

  /** Whether a line belongs to a run whose banner was not seen. */
  #isSure(text: string): boolean {
    if (!this.host.partial) return false;
    const [previous] = this.host.before();
    return testIn(text) !== null || (TOTAL.test(previous?.text ?? "") && TITLE.test(withoutRule(text.trim())));
  }

  /** Notes a failure whose text comes only at the end, in case the run is cut short. */
  #await([, project, testFile, line, name]: string[]): void {
    const id = idOf(project, name.replace(/(?: \(retry #\d+\))? \([\d.]+m?s?\)$/, ""));
    this.#awaited.set(`${testFile}:${line} ${id}`, {
      id,
      testFile,
      file: testFile,
      line: Number(line),
      message: "failed",
    });
  }

  #readFailure([title, project, testFile, line, name]: string[], body: string[]): void {
    const id = idOf(project, name);
    this.#awaited.delete(`${testFile}:${line} ${id}`);
    const errors = new Map<string, Failure>();
    for (const lines of splitErrors(dedent(body))) {
      const error = readError(withoutRepeatedCalls(lines));
      if (error.frames!.length === 0) error.frames = [{ file: testFile, line: Number(line) }];
      // Retries mostly fail in the same way.
      const key = [error.message, error.frames![0].line, error.diff, error.details!.filter(isValue)].join();
      if (!errors.has(key)) errors.set(key, { ...error, id, testFile });
    }
    if (errors.size === 0) errors.set("", { id, testFile, message: "failed" });
    this.#byTitle.set(title, [...errors.values()]);
    this.run.failures.push(...errors.values());
  }

  #readListed(title: string): boolean {
    const failures = this.#byTitle.get(title);
    if (this.#listing === "flaky") { for (const failure of failures ?? []) failure.phase = "a flaky attempt"; }
    // A filter may have removed the failure's text.
    if (this.#listing === "failed" && !failures) this.#await(TITLE.exec(title)!);
    return this.#listing === "failed" || failures !== undefined;
  }

  protected override endRun(): void {
    if (!this.run.counts || this.host.partial) {
      this.run.failures = this.run.failures.concat([...this.#awaited.values()]);
    }
    this.#awaited.clear();
    super.endRun();
  }
}

/** The test that a line of progress or a failure's head names. */
function testIn(text: string): RegExpExecArray | null {
  return TITLE.exec(withoutRule(FAILURE.exec(text)?.[1] ?? RESULT.exec(text)?.[2] ?? PROGRESS.exec(text)?.[1] ?? ""));
}

function idOf(project: string | undefined, name: string): string {
  return project ? `${project} ${name}` : name;
}

function isValue(detail: string): boolean {
  return /^(?:Expected|Received)/.test(detail);
}

function withoutRule(title: string): string {
  const rule = title.indexOf(" ─");
  return (rule < 0 ? title : title.slice(0, rule)).trimEnd();
}

/** A call log repeats its steps until the time is up. */
function withoutRepeatedCalls(lines: readonly string[]): string[] {
  const start = lines.indexOf("Call log:");
  const seen = new Set<string>();
  return lines.filter((text, index) => {
    const step = start >= 0 && index > start ? /^ +(?:-|\d+ ×) (.*)$/.exec(text)?.[1] : undefined;
    if (step === undefined) return true;
    const isNew = !seen.has(step);
    seen.add(step);
    return isNew && !/^waiting \d+ms$/.test(step);
  });
}

/** A test has an error for each attempt and for each soft assertion. */
function splitErrors(body: readonly string[]): string[][] {
  const errors: string[][] = [[]];
  // The context file holds a snapshot of the page, and so adds nothing where there is none.
  const onPage = body.some((text) => /\b(?:page|locator)\b|^Call log:/.test(text) && !text.includes(" | "));
  let traced = false;
  for (const text of body) {
    const retry = /^Retry #\d+ ─/.test(text);
    if (retry || (traced && /^\w*Error: /.test(text))) {
      errors.push([]);
      traced = false;
    }
    traced ||= isFrame(text);
    // The place of an excerpt, three deep, is also the first frame.
    const noise = retry || BODY_NOISE.test(text) || /^ {3}at \S+:\d+$/.test(text);
    if (!noise && (onPage || !text.startsWith("Error Context: "))) errors.at(-1)!.push(text);
  }
  return errors.filter((lines) => lines.some((text) => text !== ""));
}
