import { withoutLibraryFrames } from "../../src/formats/traces/node.ts";
import type { Host, Line, Reader } from "../types.ts";
import { type ErrorText, readError } from "./error.ts";
import { parseSeconds, RunnerReader } from "./runner.ts";

const BANNER = /^bun test v\d/;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^(\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (.*)$/;
const TIMED_RESULT = /^\((?:pass|fail)\) .* \[[\d.]+m?s\]$/;
const DURATION = / \[[\d.]+m?s\]$/;
const BAILED = /^Bailed out after \d+ failures?$/;
const ERROR_START = /^ {0,6}\d+ \| |^(?:error|\w*Error): |^error$/;
const BOOKKEEPING = /^ *(?:generatedMessage: \w+|diff: "simple"|code: "ERR_ASSERTION"),?$/;
const DOTS = /^\.+$/;
const RULE = /^-{31}$/;
const RECAP = /^\d+ tests? (?:skipped|todo|failed):$/;
const TOTAL =
  /^ {0,8}(\d+) (pass|fail|skip|todo|errors?|filtered out|expect\(\) calls|snapshots?, \d+ expect\(\) calls)$/;
const END = /^Ran \d+ tests? across \d+ files?\. \[([\d.]+m?s)\]$/;
const REASON = /^ {2}\^ (this test .*|a \w+(?:\/\w+)? hook .*)$/;

export function createReader(host: Host): Reader {
  return new BunReader(host);
}

/** Bun prints a test's error first and its name afterwards. */
class BunReader extends RunnerReader {
  protected readonly tool = "bun_test";
  #file: string | undefined;
  #error: ErrorText | undefined;
  #failed = new Set<string>();
  #inRecap = false;
  #afterBlank = false;
  #totals: [Line, string, number][] = [];

  protected readLine(line: Line): boolean {
    const { text } = line;
    const afterBlank = this.#afterBlank || this.lacksBlanks;
    this.#afterBlank = text === "";
    if (BANNER.test(text)) {
      if (this.run.counts) this.endRun();
      return this.claimTentatively(line);
    }
    if (BAILED.test(text) && this.run.started) {
      this.claimBefore(END);
      this.run.verdict = text;
      // It gives no totals then.
      this.run.counts ??= this.host.partial ? undefined : this.run.seen;
      this.awake = false;
      return true;
    }
    // The banner is on stdout, and may come after the results or not at all.
    if (!this.awake) {
      const isSure = TIMED_RESULT.test(text) || (END.test(text) && Boolean(this.host.partial));
      return isSure && this.catchUp(line, (text) => [FILE, RESULT, TOTAL, RECAP].some((own) => own.test(text)));
    }
    const result = RESULT.exec(text);
    if (result && this.#inRecap && !this.#isUntold(result)) return true;
    if (result) return this.#readResult(result[1], result[2].replace(DURATION, ""));
    if (text === "" || text === "::endgroup::") return this.claimTentatively(line);
    if (DOTS.test(text) && this.run.started && this.host.mentions(/dots$/)) return true;
    const total = TOTAL.exec(text);
    if (total && (afterBlank || this.#totals.length > 0)) {
      this.#totals.push([line, total[2], Number(total[1])]);
      return false;
    }
    const end = END.exec(text);
    if (end && this.#totals.length > 0) return this.#close(end[1]);
    if (RECAP.test(text)) {
      this.#inRecap = true;
      return true;
    }
    const file = afterBlank || !this.#file ? FILE.exec(text)?.[1] : undefined;
    if (file) {
      this.begin();
      this.#keepAsLog();
      this.run.running = this.#file = file;
      return true;
    }
    return this.#readError(line);
  }

  /** Whether the closing list names a failure that a filter has removed. */
  #isUntold([, mark, label]: string[]): boolean {
    return Boolean(this.host.partial) && mark === "(fail)" && !this.#failed.has(label.replace(DURATION, ""));
  }

  #readError(line: Line): boolean {
    const { text } = line;
    const reason = REASON.exec(text)?.[1];
    const last = this.run.failures.at(-1);
    if (reason && last) {
      if (last.message === "failed") last.message = reason;
      else (last.details ??= []).push(reason);
      return true;
    }
    if (text === "# Unhandled error between tests") {
      let rules = 0;
      return this.openBlock(line, (text) => RULE.test(text) && ++rules === 2 ? "last" : true, (block) => {
        const error = readBunError(block.filter((text) => !RULE.test(text)));
        this.run.failures.push({ ...error, id: "", testFile: this.#file });
      });
    }
    if (!this.run.started || !ERROR_START.test(text)) return false;
    const holds = (text: string) => !RESULT.test(text) && !TOTAL.test(text) && !text.startsWith("# Unhandled error");
    return this.openBlock(line, holds, (body) => {
      this.#keepAsLog();
      this.#error = readBunError([text, ...body]);
      this.#afterBlank = body.at(-1) === "";
    });
  }

  #readResult(mark: string, id: string): true {
    this.begin();
    this.#totals = [];
    if (mark === "(fail)" || mark === "✗") {
      this.run.saw("failed");
      this.#failed.add(id);
      this.run.failures.push({
        message: "failed",
        ...this.#error,
        id,
        testFile: this.#inRecap ? undefined : this.#file,
      });
      this.#error = undefined;
    } else if (mark === "(pass)" || mark === "✓") this.run.passed(id);
    this.#keepAsLog();
    return true;
  }

  /** An error that no failure follows was logged by a test. */
  #keepAsLog(): void {
    // An excerpt alone is the start of an error that was cut off.
    if (!this.#error || /^\d+ \|/.test(this.#error.message)) return;
    const { message, details = [], diff = [], frames = [] } = this.#error;
    const { file = this.#file, line } = frames[0] ?? {};
    const lines = withoutLibraryFrames([message].concat(details, diff));
    this.run.logs.push({ file, line, lines, warning: true, attributed: false });
    this.#error = undefined;
  }

  #close(duration: string): true {
    const counts: Record<string, number> = {};
    for (const [line, word, count] of this.#totals.splice(0)) {
      this.host.claim(line);
      if (!word.endsWith("calls")) counts[word] = count;
    }
    Object.assign(this.run, { counts, seconds: parseSeconds(duration) });
    this.#inRecap = this.awake = false;
    return true;
  }

  protected override endRun(): void {
    this.#keepAsLog();
    this.#file = undefined;
    this.#failed.clear();
    super.endRun();
  }
}

/** Puts a diff's legend before it, where the other runners have it. */
function readBunError(body: readonly string[]): ErrorText {
  const legend = body.findIndex((text) => /^- Expected +- \d+$/.test(text));
  const matcher = body.findLastIndex((text, index) => index < legend && text.startsWith("error: "));
  const lines = matcher < 0
    ? body
    : body.toSpliced(legend, 2).toSpliced(matcher + 1, 0, ...body.slice(legend, legend + 2));
  const error = readError(lines.filter((text) => !BOOKKEEPING.test(text)));
  return { ...error, message: error.message.replace(/^error: /, "") };
}
