import { claimBefore, flakeWarning, type Reading, type Rule, testRunner } from "../kit/mod.ts";
import type { Failure, Line } from "../types.ts";
import { programFailures, readProgram } from "./test-program.ts";

const OPENING = /^(?:Test project \S|Internal ctest changing into directory: |UpdateCTestConfiguration +from ?:)/;
const RESULT = /^ {0,20}(?:\d+\/\d+ )?Test +#(\d+): (.+?) \.+(?: {3}|\*{3}|(?=[A-Za-z ]{1,40}\*{3}))(\S.*)$/;
const NOISE = new RegExp(
  "^(?:(?:Constructing|Done constructing) a list of tests|Updating test list for fixtures|Checking test dependency graph.*" +
    "|Added \\d+ tests to meet fixture requirements|test \\d+|(?:Parse Config file|Cannot find file): ?\\S+DartConfiguration.tcl" +
    "|(?:Label|Subproject) Time Summary:|\\S+ += +[\\d.]+ sec\\*proc \\(\\d+ tests?\\)" +
    "|Errors while running CTest|\\] +[\\d.]+ sec|\\d+: (?:Working Directory|Test timeout computed to be|Test command): .*|)$",
);

interface FailedTest {
  status: string;
  lines: Line[];
}

interface State {
  /** The tests under way, by number. `--verbose` shows their lines behind that number. */
  started: Map<string, { name: string; lines: Map<Line, Line> }>;
  failed: Map<string, FailedTest>;
  /** How many tests the closing lists name. They count those too whose own lines a filter has removed. */
  listed: Record<string, number>;
}

const CLOSING: Rule<State>[] = [
  { on: /^The following tests (?:FAILED|did not run):$/, wakes: true },
  { on: NOISE },
  {
    on: /^Total Test time \(real\) = +([\d.]+) sec$/,
    wakes: true,
    then: ([, seconds], { run }) => run.seconds = Number(seconds),
  },
  {
    on: /^\t *\d+ - (.+?) \(([^()]+)\)(?: {2,}\S.*)?$/,
    then([, name, status], { state: { failed, listed } }) {
      const word = toWord(status);
      listed[word]++;
      if (word === "failed" && !failed.has(name)) failed.set(name, { status, lines: [] });
    },
  },
  // Without the tests' output, the way to it is the next thing needed.
  {
    on: /^(?:Output from these tests are in: |Use "--rerun-failed --output-on-failure" )/,
    when: (_, { state }) => [...state.failed.values()].some(({ lines }) => lines.length > 0),
  },
];

export const { createReader } = testRunner<State>({
  tool: "ctest",
  state: () => ({ started: new Map(), failed: new Map(), listed: { failed: 0, skipped: 0, disabled: 0 } }),
  rules: [
    { on: RESULT, wakes: true, interrupts: true, then: readResult },
    {
      on: /^ {4,20}Start +(\d+): (.+)$/,
      interrupts: true,
      then: ([, number, name], { state }) => state.started.set(number, { name, lines: new Map() }),
    },
    {
      on: /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/,
      wakes: true,
      interrupts: true,
      then([, failed = 0, total], { end }) {
        end({ failed: Number(failed), passed: Number(total) - Number(failed) });
      },
    },
    { on: /^No tests were found!!!$/, then: ([verdict], { end }) => end(verdict) },
    { on: OPENING, wakes: true, tentative: true, then: (_, { host }) => claimBefore(host, /^Running tests\.\.\.$/) },
    {
      on: /^The following tests passed:$/,
      then: (_, { block }) => block(() => {}, (text) => /^\t(?!.*: )/.test(text)),
    },
    ...CLOSING,
    {
      on: /^(\d+): ?(.*)$/,
      keeps: true,
      when: ([, number], { state }) => state.started.has(number),
      then: ([, number, text], { state, line }) => state.started.get(number)!.lines.set({ ...line, text }, line),
    },
    // The places where a missing program was looked for. A line on stderr names the program again.
    {
      on: /^Could not find executable (?:.*[ \\/])?([^ \\/]+)$/,
      then: ([, program], { block }) =>
        block(
          () => {},
          (text) => text === "Looked in the following places:" || /^(?!Unable)/.test(text) && text.includes(program),
        ),
    },
  ],
  after: CLOSING,
  close({ run, state }) {
    if (state.listed.failed > 0) run.counts ??= { failed: state.listed.failed };
    if (run.counts) {
      for (const word of ["skipped", "disabled"]) run.counts[word] = Math.max(run.seen[word] ?? 0, state.listed[word]);
      // ctest's total takes a skipped test for one that passed.
      if (run.counts.passed) run.counts.passed -= run.counts.skipped;
    }
    run.running = [...state.started.values()].map(({ name }) => name).join(", ") || undefined;
    run.failures = [...state.failed].flatMap(([name, test]) => toFailures(name, test));
  },
});

function readResult(
  [, number, name, outcome]: RegExpExecArray,
  { host, run, state, line, block }: Reading<State>,
): void {
  // The list of patterns that a test had to print ends on the next line.
  const status = outcome.replace(/ [\d.]{1,12} sec$/, "").trim().replace("***Exception:", "") +
    (outcome.includes("Regex=[") ? "]" : "");
  const word = toWord(status);
  const verbose = state.started.get(number)?.lines ?? new Map<Line, Line>();
  const lines = [...verbose.keys()];
  state.started.delete(number);
  // With `--repeat` the last try counts.
  const earlier = state.failed.get(name);
  if (state.failed.delete(name)) run.saw("failed", -1);
  if (earlier && word === "passed") run.diagnostics.push(...toFailures(name, earlier).map(flakeWarning));
  if (word === "passed") run.passed(name);
  else run.saw(word);
  const { rest = [], notes = [] } = word === "failed" || lines.length === 0 ? {} : readProgram(lines);
  const kept = new Set(rest);
  for (const note of notes) run.diagnostics.push(note);
  for (const [bare, numbered] of verbose) if (!kept.has(bare) || bare.text === "") host.claim(numbered);
  if (word !== "failed") return;
  state.failed.set(name, { status, lines });
  if (lines.length > 0) return;
  block((output) => {
    for (const text of output) if (text === "" ? lines.length > 0 : !NOISE.test(text)) lines.push({ ...line, text });
  });
}

function toFailures(name: string, { status, lines }: FailedTest): Failure[] {
  return programFailures(name, status, status === "Failed", lines);
}

function toWord(status: string): string {
  if (/^(?:Passed|Skipped)$/.test(status)) return status.toLowerCase();
  return /Disabled\)?$/.test(status) ? "disabled" : "failed";
}
