import { dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report, Stream } from "../types.ts";
import { Prints } from "./prints.ts";
import { EVENT, GradleTests, TOTALS } from "./gradle-tests.ts";

const LAUNCHER = /(?:^|\/)gradlew?$/;
const TASK = /^> Task (:\S+)(?: (UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED|FAILED))?$/;
const OPENING =
  /^(?:Starting a Gradle Daemon|To honour the JVM settings for this build |FAILURE: Build (?:failed|completed) with )/;
const VERDICT = /^BUILD (?:SUCCESSFUL|FAILED) in \d[\d hms]*$/;
const NOISE =
  /^(?:|Daemon will be stopped at the end of the build.*|> Configure project :\S*|\d+: Task failed with an exception\.|-{11}|={78}|\* (?:Try|Where):|(?:> )?(?:Run with --(?:stacktrace|info|scan) |Check your code and dependencies |Check common problems ).*|[>*] Get more help at \S+|\[Incubating\] Problems report is available at: .*|You can use '--warning-mode all' .*|For more on this, please refer to \S+ in the Gradle documentation\.|Download https?:\S+(?:, took .*)?|(?:Reusing configuration cache|Calculating task graph as ).*)$/;
const AFTERWORD =
  /^(?:\d+ actionable tasks?: |Configuration cache entry \w+\.$|Consider enabling configuration cache )/;
const WHERE = /^(?:Build file|Settings file|Script|Initialization script) '(.+)' line: (\d+)$/;
/** The compilers' readers have these errors. */
const COMPILATION = /^ *> Compilation (?:failed; see the compiler |error\. See log for more details)/;
const WRAPPER = /^(?:Execution failed for task | *> A failure occurred while executing )/;

export function createReader(host: Host): Reader {
  return new GradleReader(host);
}

class GradleReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  #build: Build | undefined;
  #verdictStream: Stream | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const { text, stream } = line;
    // A failure's verdict comes on stderr, and may overtake the last lines on stdout.
    if (this.#verdictStream && (stream === this.#verdictStream || AFTERWORD.test(text))) this.finish();
    if (!this.#build) {
      const joinsHalfway = this.#host.partial && text.includes(" > ") && EVENT.test(text) &&
        this.#host.mentions(LAUNCHER);
      if (!joinsHalfway && ![TASK, OPENING, VERDICT, TOTALS].some((pattern) => pattern.test(text))) {
        this.state = "idle";
        return AFTERWORD.test(text);
      }
      this.#build = new Build(this.#host);
    }
    const claimed = this.#build.read(line);
    if (this.#build.verdict) this.#verdictStream ??= stream;
    this.state = this.#build.inRecord ? "record" : "running";
    return claimed;
  }

  finish(): void {
    if (this.#build) this.#host.report(this.#build.finish());
    this.#build = this.#verdictStream = undefined;
  }
}

class Build {
  verdict: string | undefined;
  readonly #tests: GradleTests;
  readonly #prints: Prints;
  readonly #isPartial: boolean;
  readonly #faults: Failure[] = [];
  /** Test tasks that ran nothing, by the reason: the build's success then says little. */
  readonly #idleTestTasks = new Map<string, number>();
  #where: RegExpExecArray | undefined;
  #cause: string[] | undefined;

  constructor(host: Host) {
    this.#prints = new Prints(host);
    this.#tests = new GradleTests(host, this.#prints);
    this.#isPartial = Boolean(host.partial);
  }

  get inRecord(): boolean {
    return this.#cause !== undefined || this.#tests.inRecord;
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#cause && !/^(?:\* [A-Z]|={78}$|BUILD FAILED in )/.test(text)) return this.#readCause(this.#cause, text);
    this.#closeCause();
    if (this.#tests.read(line)) return true;
    if (this.#tests.inRecord) return false;
    const task = TASK.exec(text);
    const where = WHERE.exec(text);
    if (task) this.#startTask(task[1], task[2]);
    else if (where) this.#where = where;
    else if (text === "* What went wrong:") this.#cause = [];
    else if (VERDICT.test(text)) this.verdict = text.split(" in ")[0];
    else if (!(NOISE.test(text) || OPENING.test(text) || AFTERWORD.test(text))) {
      // An application's shutdown logs after its tests have ended.
      if (/test$/i.test(this.#tests.task ?? "")) this.#prints.add(line);
      return false;
    }
    return true;
  }

  finish(): Report {
    this.#closeCause();
    const { failures, counts } = this.#tests.finish(this.verdict !== undefined || this.#isPartial);
    if (this.verdict === "BUILD SUCCESSFUL") this.#prints.pass();
    const idle = [...this.#idleTestTasks].map(([outcome, count]) => `; test tasks ${outcome}: ${count}`).join("");
    // Failed tests imply a failed build. But one may have passed on a retry, or the build may ignore them.
    const isImplied = this.verdict === "BUILD FAILED" && Boolean(counts?.failed);
    const verdict = this.verdict && !isImplied ? this.verdict + idle : undefined;
    const report = { tool: "gradle", verdict, failures: failures.concat(this.#faults) };
    const known = this.#prints.counts ? { ...counts, ...this.#prints.counts } : counts;
    if (this.#isPartial && (counts || !this.verdict)) {
      return { ...report, seen: known, unfinished: true, partial: true };
    }
    return {
      ...report,
      counts: known,
      unfinished: !this.verdict,
      running: this.verdict ? undefined : this.#tests.task,
    };
  }

  #startTask(name: string, outcome: string | undefined): void {
    this.#tests.task = name;
    if (!outcome || outcome === "FAILED" || !name.endsWith(":test")) return;
    this.#idleTestTasks.set(outcome, (this.#idleTestTasks.get(outcome) ?? 0) + 1);
  }

  #readCause(cause: string[], text: string): boolean {
    const failingTests = text.startsWith("> There were failing tests");
    if (!failingTests && !COMPILATION.test(text)) {
      cause.push(text);
      return true;
    }
    this.#cause = cause.filter((earlier) => !WRAPPER.test(earlier));
    this.#closeCause();
    // Where the messages were not printed, the report's path is the way to them.
    return !failingTests || this.#tests.explained;
  }

  #closeCause(): void {
    if (!this.#cause) return;
    const [message = "", ...details] = dedent(this.#cause);
    const [, file, line] = this.#where ?? [];
    if (message) this.#faults.push({ id: "", file, line: file ? Number(line) : undefined, message, details });
    this.#cause = this.#where = undefined;
  }
}
