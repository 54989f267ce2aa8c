// `dotnet test`, on VSTest and on Microsoft.Testing.Platform.
import { dotnetTestFile, qualifiedTestName, readDotnetException } from "../../src/formats/traces/dotnet.ts";
import { sumCounts } from "../../src/report/headline.ts";
import { BLANK, dedent, type Holds, type Reading, testRunner } from "../kit/mod.ts";
import type { Failure } from "../types.ts";

const START = /^Test run for \S.*\(\.NET(\w+), ?Version=v([\d.]+)\)$/;
const TIMED_RESULT = /^ {2}(Failed|Passed|Skipped) (\S.*) \[(?:< )?\d[\d hms]*\]$/;
const RESULT = /^ {2}(Failed|Passed|Skipped) ([\w.]+(?: ?\(.*\))?)$/;
const TOTALS =
  /^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+), Total: (?:.* \((net[\w.-]+)\)$)?/;
const VERBOSE_TOTAL = /^ {4,5}(Passed|Failed|Skipped): (\d+)$/;
const XUNIT_OUTCOME = /^\[xUnit\.net [\d:.]+\] +(\S.*) \[(FAIL|SKIP)\]$/;
const XUNIT_BODY = /^\[xUnit\.net [\d:.]+\] {7}/;
const NOISE =
  /^(?:VSTest version .*|Microsoft \(R\) Test Execution .*|Copyright \(c\) Microsoft .*|Starting test execution, please wait\.\.\.|A total of \d+ test files matched the specified pattern\.|Total tests: \w+| Total time: .*|NUnit Adapter [\d.]+: Test execution \w+|Running (?:all|selected) tests in \S.*| {3}NUnit3TestExecutor discovered .*|\[xUnit\.net [\d:.]+\] +(?:xUnit\.net VSTest Adapter|Discovering: |Discovered: |Starting: |Finished: ).*)$/;
const TRACE_HEADING = /^ *(?:Error Message|Stack Trace):$/;
const OUTPUT_HEADING =
  /^ *(?:(?:Standard (?:Output|Error)|Additional Information|TestContext) Messages:|Debug Traces:|Output:|(?:Standard|Error) output:?)$/;

/** Reads the sections under a failed test's name. */
export function readDotnetFailure(name: string, body: readonly string[]): Failure {
  const text: string[] = [];
  const output: string[] = [];
  let section = text;
  for (const [index, line] of body.entries()) {
    if (TRACE_HEADING.test(line)) section = text;
    else if (OUTPUT_HEADING.test(line)) section = output;
    // VSTest indents only a section's first line.
    else if (body[index - 1] === "  Error Message:") section.push(line.replace(/^ {3}/, ""));
    else section.push(body[index - 1]?.endsWith(" Messages:") ? line.replace(/^ /, "") : line);
  }
  const id = qualifiedTestName(name, text);
  const error = readDotnetException(text);
  return { id, ...error, testFile: dotnetTestFile(id, error.frames), output: dedent(output) };
}

/** A solution's test assemblies run side by side, so they make one report. */
class Solution {
  /** The target framework of each assembly that has started and not ended. */
  readonly running: string[] = [];
  readonly frameworks = new Set<string>();
  /** The framework of each failure that an assembly's totals have accounted for. */
  readonly frameworkOf = new Map<Failure, string>();
  /** How many failures had been read at the latest totals. */
  settled = 0;
  totals: Record<string, number> | undefined;
  aborted = false;
  /** xUnit.net's own account of each failure. Unless the run is quiet or dies, VSTest repeats it. */
  readonly announced = new Map<string, string[]>();
}

export const vstest = testRunner<Solution>({
  tool: "dotnet_test",
  state: () => new Solution(),
  rules: [
    { on: TIMED_RESULT, wakes: true, interrupts: true, then: readResult },
    { on: RESULT, interrupts: true, then: readResult },
    { on: START, wakes: true, tentative: true, interrupts: true, then: startAssembly },
    { on: TOTALS, wakes: true, interrupts: true, then: readTotals },
    { on: /^Test Run (?:Successful|Failed|Aborted)\.$/, interrupts: true, then: (_, reading) => endAssembly(reading) },
    { on: VERBOSE_TOTAL, then: ([, word, count], { state }) => add(state, { [word.toLowerCase()]: Number(count) }) },
    { on: XUNIT_OUTCOME, wakes: true, interrupts: true, then: readAnnouncement },
    { on: /^The active test run was aborted\. Reason: .*/, interrupts: true, then: readAbort },
    {
      on: /^No test (?:is available|matches) /,
      keeps: true,
      tentative: true,
      then: (_, { state }) => state.running.pop(),
    },
    { on: NOISE },
    BLANK,
  ],
  close({ run, state }) {
    for (const [name, body] of state.announced) {
      run.failures.push(readDotnetFailure(name, body.length > 0 ? body : ["FAIL"]));
    }
    if (state.frameworks.size > 1) {
      for (const [failure, framework] of state.frameworkOf) failure.id += ` (${framework})`;
    }
    if (state.running.length === 0 && !state.aborted) run.counts = state.totals;
    else Object.assign(run.seen, state.totals);
  },
});

function startAssembly([, family, version]: string[], { state }: Reading<Solution>): void {
  const framework = `net${family === "Framework" ? version.replaceAll(".", "") : version}`;
  state.running.push(framework);
  state.frameworks.add(framework);
}

function readResult([, outcome, name]: string[], { run, state, block }: Reading<Solution>): void {
  if (outcome === "Passed") return run.passed(name);
  if (outcome === "Skipped") return run.saw("skipped");
  state.announced.delete(name);
  block((body) => run.failures.push(readDotnetFailure(name, body)), failureBody());
}

/** Nothing but the next result marks the end of a failure, except for two blank lines after its captured output. */
function failureBody(): Holds {
  let blanks = 0;
  return (text) => {
    const ended = /^(?:\[xUnit\.net |Results File: )/.test(text) || (blanks >= 2 && /^\S/.test(text));
    blanks = text === "" ? blanks + 1 : 0;
    return !ended;
  };
}

function readAnnouncement([, name, outcome]: string[], { state, block }: Reading<Solution>): void {
  block((body) => {
    if (outcome === "FAIL") state.announced.set(name, body.map((text) => text.replace(XUNIT_BODY, "")));
  }, (text) => XUNIT_BODY.test(text));
}

function readAbort([reason]: string[], { run, state, block }: Reading<Solution>): void {
  state.aborted = true;
  block((body) => run.failures.push(readDotnetFailure("", [reason, ...body])), failureBody());
}

function readTotals([, failed, passed, skipped, framework]: string[], reading: Reading<Solution>): void {
  const { run, state } = reading;
  add(state, { failed: Number(failed), passed: Number(passed), skipped: Number(skipped) });
  // With more failures than these totals have, another assembly's are among them.
  const isAlone = run.failures.length - state.settled === Number(failed);
  endAssembly(reading, isAlone ? framework : undefined);
}

function endAssembly({ run, state }: Reading<Solution>, stated?: string): void {
  const framework = stated ?? (state.running.length === 1 ? state.running[0] : undefined);
  state.running.splice(state.running.indexOf(framework ?? ""), 1);
  if (framework) { for (const failure of run.failures.slice(state.settled)) state.frameworkOf.set(failure, framework); }
  state.settled = run.failures.length;
}

function add(state: Solution, counts: Record<string, number>): void {
  state.totals = sumCounts(state.totals ?? { failed: 0, passed: 0, skipped: 0 }, counts);
}

const PLATFORM_RESULT = /^(failed|passed|skipped) (?:\(canceled\) )?(\S.*) \(\d[\d hms]*\)$/;
const PLATFORM_ASSEMBLY =
  /^(?:Running tests from )?\S.*\.(?:dll|exe) \((net[\w.-]+)\|\w+\)(?: (?:passed|failed)\b.*)?$/;
const PLATFORM_ORIGIN = /^ {2}from \S.* \((net[\w.-]+)\|\w+\)$/;

export const testingPlatform = testRunner<Set<string>>({
  tool: "dotnet_test",
  start: /^(?:xUnit\.net v3 Microsoft\.Testing\.Platform (?:v\d )?Runner v|MSTest v\d\S* \(UTC )/,
  state: () => new Set(),
  rules: [
    { on: PLATFORM_RESULT, then: readPlatformResult },
    { on: PLATFORM_ASSEMBLY, wakes: true, tentative: true, then: ([, framework], { state }) => state.add(framework) },
    { on: /^Test run summary: (?:Passed!|Failed!)(?: - .*)?$/, wakes: true, then: readPlatformSummary },
    { on: /^\[\+\d+\/x\d+\/\?\d+\] / },
    BLANK,
  ],
});

function readPlatformResult([, outcome, name]: string[], { run, state, block }: Reading<Set<string>>): void {
  if (outcome === "passed") return run.passed(name);
  if (outcome === "skipped") return run.saw(outcome);
  block((body) => {
    const framework = PLATFORM_ORIGIN.exec(body[0] ?? "")?.[1];
    const failure = readDotnetFailure(name, body.slice(framework ? 1 : 0));
    run.failures.push(framework && state.size > 1 ? { ...failure, id: `${failure.id} (${framework})` } : failure);
  }, (text) => text.startsWith("  "));
}

function readPlatformSummary(_: string[], { block, end }: Reading<Set<string>>): void {
  block(
    (lines) => {
      const stated = Object.fromEntries(lines.map((text) => text.trim().split(": ")));
      const count = (word: string) => Number(stated[word] ?? 0);
      if (!stated.succeeded) return;
      end({ failed: count("failed"), errors: count("error"), passed: count("succeeded"), skipped: count("skipped") });
    },
    (text) =>
      /^$|^ {2}(?:(?:error|total|failed|succeeded|skipped): \d+|\S.* \(net[\w.-]+\|\w+\) .*)$/.test(text) ||
      (text.startsWith("  duration: ") && "last"),
  );
}
