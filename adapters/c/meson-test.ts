import { type Reading, type Rule, testRunner } from "../kit/mod.ts";
import type { Line } from "../types.ts";
import { programFailures } from "./test-program.ts";

const RESULT =
  /^ {0,6}(\d+)\/\d+ (\S(?:.*?\S)?) +(OK|SKIP|IGNORED|EXPECTEDFAIL|FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS|INTERRUPT) +[\d.]+s(?: {3}(.*))?$/;
const TOTAL = /^(Ok|Expected Fail|Fail|Unexpected Pass|Skipped|Ignored|Timeout): +(\d+) *$/;
const OUTPUT_START = /^(?:―+ ✀ +―+|-+ 8< -+)$/;
const OUTPUT_END = /^(?:―{40,}|-{78,})$/;
const GOOD: Record<string, string> = {
  OK: "passed",
  SKIP: "skipped",
  IGNORED: "ignored",
  EXPECTEDFAIL: "expected failures",
};
const TOTAL_WORDS: Record<string, string> = {
  Ok: "passed",
  Fail: "failed",
  Timeout: "timed out",
  "Expected Fail": "expected failures",
  "Unexpected Pass": "unexpected passes",
};

interface FailedTest {
  name: string;
  status: string;
  lines: Line[];
}

interface State {
  /** By number, as the summary lists them again. */
  failed: Map<string, FailedTest>;
  /** The test whose output may follow, if it failed. */
  latest?: FailedTest;
  running: Set<string>;
}

const CLOSING: Rule<State>[] = [
  {
    on: TOTAL,
    wakes: true,
    // Meson pads the numbers to one column, which tells them from another program's.
    when: ([text], { run }) => run.started || /^Ok: {12}/.test(text),
    then: ([, label, count], { run, end }) =>
      end({ ...run.counts, [TOTAL_WORDS[label] ?? label.toLowerCase()]: +count }),
  },
  { on: /^$/ },
  // Where a test failed without its output, the log is the next thing needed.
  {
    on: /^Full log written to /,
    when: (_, { state }) => [...state.failed.values()].every(({ lines }) => lines.length),
  },
];

export const { createReader } = testRunner<State>({
  tool: "meson_test",
  state: () => ({ failed: new Map(), running: new Set() }),
  rules: [
    { on: RESULT, wakes: true, then: readResult },
    {
      on: /^ {0,6}\d+\/\d+ (\S(?:.*?\S)?) +RUNNING *$/,
      wakes: true,
      then: ([, name], { state }) => state.running.add(name),
    },
    { on: OUTPUT_START, then: (_, reading) => readOutput(reading) },
    { on: /^>>> (?:\w+=\S* )*MALLOC_PERTURB_=|^Summary of Failures:$|^\S.* time out \(After [\d.]+ seconds\)$/ },
    { on: /^ninja: no work to do\.$/, wakes: true },
    ...CLOSING,
  ],
  after: CLOSING,
  close({ run, state }) {
    const tests = [...state.failed.values()];
    const names = tests.map(({ name }) => withoutSuites(name));
    const hasNamesakes = new Set(names).size < names.length;
    run.running = [...state.running].map(withoutSuites).join(", ") || undefined;
    run.failures = tests.flatMap(({ name, status, lines }, index) =>
      programFailures(hasNamesakes ? name : names[index], status, status.startsWith("exit status "), lines)
    );
  },
});

function readResult([, number, name, outcome, reason]: RegExpExecArray, { run, state }: Reading<State>): void {
  state.running.delete(name);
  state.latest = undefined;
  if (outcome === "OK") run.passed(withoutSuites(name));
  else if (GOOD[outcome]) run.saw(GOOD[outcome]);
  else if (!state.failed.has(number)) {
    run.saw("failed");
    const status = outcome === "FAIL" && reason ? reason : [outcome, reason].filter(Boolean).join(", ");
    state.failed.set(number, state.latest = { name, status, lines: [] });
  }
}

/** Gives a test's output to its failure. That of a passing test was asked for with `--verbose`, and stays. */
function readOutput({ state: { latest }, line, block }: Reading<State>): void {
  block((lines, handBack) => {
    const output = OUTPUT_END.test(lines.at(-1) ?? "") ? lines.slice(0, -1) : lines;
    if (!latest) handBack(0, output.length);
    else latest.lines = output.filter((text) => !/^std(?:out|err):$/.test(text)).map((text) => ({ ...line, text }));
  }, (text) => OUTPUT_END.test(text) ? "last" : true);
}

/** The name that `meson test` accepts, from `unit - shop:tax` or, in older versions, `shop:unit / tax`. */
function withoutSuites(name: string): string {
  return name.replace(/^\S+ - (?=[^\s:]+:)/, "").replace(/^([^\s:]+)(?::\S+)? \/ /, "$1:");
}
