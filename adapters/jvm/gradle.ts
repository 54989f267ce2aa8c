import { sumCounts } from "../../src/report/headline.ts";
import { BlockReader, dedent, flakeWarning, TestRun } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, Report, Stream } from "../types.ts";
import { besideException, readJvmException } from "./exception.ts";
import { Prints } from "./prints.ts";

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
const END_OF_CAUSE = /^(?:\* [A-Z]|={78}$|BUILD FAILED in )/;
const FAILING_TESTS = /^> There were failing tests/;
const EVENT = /^([^\s>].*) (PASSED|FAILED|SKIPPED|STARTED|STANDARD_OUT|STANDARD_ERROR)$/;
const TOTALS = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$/;
/** Gradle's default for an exception: its type and the test's line, without the message, which a JUnit file can add. */
const SHORT_FORM = /^([\w.$]+) at (([\w$]+)\.\w+):(\d+)$/;
const CAUSE = "Caused by: ";
const TOLERATED = "retried or ignored";
const TEST_CLASS = /(?:Tests?|IT|Spec|TestCase)$|^Test/;

export function createReader(host: Host): Reader {
  return new GradleReader(host);
}

/** What is known of a build, beside its run. */
interface Build {
  prints: Prints;
  /** The test that printed last, and its headings. */
  printer?: { id: string; headings: Line[] };
  /** Test tasks that ran nothing, by the reason: the build's success then says little. */
  idleTestTasks: Map<string, number>;
  /** For each test that failed, whether it passed later. */
  recovered: Map<string, boolean>;
  where?: RegExpExecArray;
  verdictStream?: Stream;
}

class GradleReader extends BlockReader {
  protected readonly tool = "gradle";
  #build = this.#newBuild();

  protected readLine(line: Line): boolean {
    const { text, stream } = line;
    // A failure's verdict comes on stderr, and may overtake the last lines on stdout.
    if (this.run.verdict && (stream === this.#build.verdictStream || AFTERWORD.test(text))) this.endRun();
    if (!this.awake && !this.#opens(text)) return AFTERWORD.test(text);
    this.begin();
    let match;
    if ((match = TASK.exec(text))) this.#startTask(match[1], match[2]);
    else if ((match = TOTALS.exec(text))) this.#addTotals(match.slice(1).map((count) => Number(count ?? 0)));
    else if ((match = text.includes(" > ") && EVENT.exec(text))) return this.#readEvent(line, match[1], match[2]);
    else if ((match = WHERE.exec(text))) this.#build.where = match;
    else if (text === "* What went wrong:") this.#openCause(line);
    else if (VERDICT.test(text)) {
      this.run.verdict = text.split(" in ")[0];
      this.#build.verdictStream = stream;
    } else if (!(NOISE.test(text) || OPENING.test(text) || AFTERWORD.test(text) || text.trim() === "")) {
      if (this.#build.printer || /test$/i.test(this.run.running ?? "")) this.#build.prints.add(line);
      return false;
    }
    return true;
  }

  protected override endRun(): void {
    const { started, verdict, failures, seen, running } = this.run;
    const { prints, printer, idleTestTasks, recovered } = this.#build;
    if (!started) return;
    if (verdict === "BUILD SUCCESSFUL" || (verdict && printer)) this.#passPrinter();
    // A task without failures prints no totals, so its events count.
    const hasEvents = (verdict || this.host.partial) && seen.passed + seen.failed > 0;
    const stated = { counts: sumCounts(this.run.counts, hasEvents ? seen : undefined), failures };
    const { counts: tests, ...findings } = verdict === "BUILD SUCCESSFUL" ? tolerate(stated, recovered) : stated;
    const counts = sumCounts(tests, prints.counts);
    const idle = [...idleTestTasks].map(([outcome, count]) => `; test tasks ${outcome}: ${count}`).join("");
    const isImplied = verdict === "BUILD FAILED" && Boolean(tests?.failed);
    const report = { tool: this.tool, verdict: verdict && !isImplied ? verdict + idle : undefined, ...findings };
    this.host.report(
      this.host.partial && (tests || !verdict)
        ? { ...report, seen: counts, unfinished: true, partial: true }
        : { ...report, counts, unfinished: !verdict, running: verdict ? undefined : running },
    );
    this.run = new TestRun();
    this.#build = this.#newBuild();
    this.awake = false;
  }

  #newBuild(): Build {
    return { prints: new Prints(this.host), idleTestTasks: new Map(), recovered: new Map() };
  }

  #opens(text: string): boolean {
    return [TASK, OPENING, VERDICT, TOTALS].some((pattern) => pattern.test(text)) ||
      (Boolean(this.host.partial) && text.includes(" > ") && EVENT.test(text) && this.host.mentions(LAUNCHER));
  }

  #startTask(name: string, outcome: string | undefined): void {
    const { idleTestTasks } = this.#build;
    this.run.running = name;
    if (!outcome || outcome === "FAILED" || !name.endsWith(":test")) return;
    idleTestTasks.set(outcome, (idleTestTasks.get(outcome) ?? 0) + 1);
  }

  /** The events that these totals cover no longer count. */
  #addTotals([completed, failed, skipped]: number[]): void {
    const { run } = this;
    const totals = { failed, passed: completed - failed - skipped, skipped };
    run.counts = sumCounts(run.counts, totals);
    for (const [word, count] of Object.entries(totals)) run.seen[word] = Math.max(0, (run.seen[word] ?? 0) - count);
  }

  #readEvent(line: Line, id: string, kind: string): boolean {
    const build = this.#build;
    if (kind === "STARTED") return true;
    if (build.printer && (build.printer.id !== id || kind === "PASSED")) this.#passPrinter();
    if (kind.startsWith("STANDARD_")) {
      (build.printer ??= { id, headings: [] }).headings.push(line);
      return false;
    }
    this.run.saw(kind.toLowerCase());
    // Several projects, or several kinds of test, may have a class of one name.
    const { running = ":test", failures } = this.run;
    const name = running === ":test" ? id : `${running} ${id}`;
    if (kind === "FAILED" || build.recovered.has(name)) build.recovered.set(name, kind === "PASSED");
    if (kind !== "FAILED") return true;
    const printed = build.printer && build.prints.take();
    this.#claimHeadings();
    return this.openBlock(line, (text) => text === "" || text.startsWith("    "), (body) => {
      const output = printed && besideException(dedent(printed), dedent(body));
      failures.push({ id: name, output, ...readShortForm(dedent(body), id) ?? readJvmException(body, id) });
    });
  }

  /** A heading goes with its test's lines, where none of those is left. */
  #passPrinter(): void {
    if (!this.#build.prints.pass()) this.#claimHeadings();
    this.#build.printer = undefined;
  }

  #claimHeadings(): void {
    for (const line of this.#build.printer?.headings ?? []) this.host.claim(line);
    this.#build.printer = undefined;
  }

  /** A cause that the tests or a compiler's reader have said ends at its first line. */
  #openCause(head: Line): void {
    const isSaid = (text: string) => FAILING_TESTS.test(text) || COMPILATION.test(text);
    this.openBlock(head, (text) => isSaid(text) ? "last" : !END_OF_CAUSE.test(text), (lines, handBack) => {
      const { failures } = this.run;
      const last = lines.at(-1) ?? "";
      // Where the messages were not printed, the report's path is the way to them.
      const isExplained = failures.length > 0 && failures.every(({ id, frames }) => frames || id === "");
      if (FAILING_TESTS.test(last) && !isExplained) handBack(lines.length - 1);
      const own = isSaid(last) ? lines.slice(0, -1).filter((text) => !WRAPPER.test(text)) : lines;
      const [message, ...details] = dedent(own);
      const [, file, line] = this.#build.where ?? [];
      if (message) failures.push({ id: "", file, line: file ? Number(line) : undefined, message, details });
      this.#build.where = undefined;
    });
  }
}

/**
 * In a build that succeeded, a failed test has passed on a retry or the build ignores failures. Gradle shows which only
 * where it prints passing tests.
 */
function tolerate(
  { counts, failures = [] }: Pick<Report, "counts" | "failures">,
  recovered: ReadonlyMap<string, boolean>,
): Pick<Report, "counts" | "failures" | "diagnostics"> {
  if (!counts?.failed) return { counts, failures };
  const { failed, passed, ...others } = counts;
  const flaky = [...recovered.values()].filter(Boolean).length;
  const unexplained = failed - failures.filter(({ id }) => recovered.get(id)).length;
  return {
    counts: { flaky, [TOLERATED]: unexplained, passed: passed - flaky, ...others },
    diagnostics: failures.map((failure) => ({
      ...flakeWarning(failure),
      ...!recovered.get(failure.id) && { code: "FAILED" },
    })),
  };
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
