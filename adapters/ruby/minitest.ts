import { parseRubyFrame, rubyTestFile, splitHighlight, withoutBuiltIns } from "../../src/formats/traces/ruby.ts";
import { BLANK, dedent, parseCounts, type Reading, takeDiff, testRunner } from "../kit/mod.ts";
import type { Failure, Frame } from "../types.ts";

const MARKS = /^[.EFS]+$/;
/** A test's print follows the marks on their line. */
const MARKS_AND_PRINT = /^([.EFS]{8,}\.)([^.].*)$/;
const RESULT = /^(?:(\S.*#.+) = )?\d+\.\d+ s = ([.EFS])$/;
/** Rails prints each failure at once, without a number. */
const HEADING = /^(?: {0,3}\d+\) )?(Failure|Error|Skipped):$/;
const TITLE = /^(\S[^#]*#.+?)(?: \[(.+):(\d+)\])?:$/;
const RAILS_RERUN = /^(?:bin\/)?rails test (\S+):\d+$/;
const FINISHED = /^Finished in ([\d.]+)s, [\d.]+ runs\/s, /;
const TOTALS = /^\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/;
/** How rake says that the run above it failed. */
const RAKE_ABORT =
  /^(?:rake aborted!$|Command failed with status \(1\)|\S*(?:\/gems\/|\bbin\/(?:rake|bundle))\S*:\d+:in |Tasks: TOP => |\(See full trace by running task )/;
const OUTCOMES: Record<string, string> = { ".": "passed", F: "failed", E: "errors", S: "skipped" };

interface State {
  /** The heading above the title that comes next. */
  kind?: string;
  seed?: string;
}

export const { createReader } = testRunner<State>({
  tool: "minitest",
  state: () => ({}),
  rules: [
    {
      on: RESULT,
      wakes: true,
      then: ([, name, mark], { run }) => name && mark === "." ? run.passed(name) : run.saw(OUTCOMES[mark]),
    },
    { on: MARKS, then: countMarks },
    { on: MARKS_AND_PRINT, keeps: true, then: readMarksAndPrint },
    {
      on: /^Run options: .*--seed[ =](\d+)/,
      wakes: true,
      tentative: true,
      then: ([, seed], { state }) => state.seed = seed,
    },
    { on: HEADING, wakes: true, tentative: true, interrupts: true, then: ([, kind], { state }) => state.kind = kind },
    { on: TITLE, when: (_, { state }) => state.kind !== undefined, then: readEntry },
    { on: RAILS_RERUN, interrupts: true, then: readRerun },
    { on: FINISHED, wakes: true, interrupts: true, then: ([, seconds], { run }) => run.seconds = Number(seconds) },
    {
      on: TOTALS,
      wakes: true,
      interrupts: true,
      when: (_, { run }) => run.seconds !== undefined || run.seen.passed === 0,
      then: readTotals,
    },
    { on: /^# Running:$/ },
    BLANK,
  ],
  after: [BLANK, { on: /^You have skipped tests\. Run with --verbose for details\.$/ }, {
    on: RAKE_ABORT,
    when: (_, { run }) => run.failures.length > 0,
  }],
});

function countMarks([marks]: string[], { run }: Reading<State>): void {
  for (const mark of marks) run.saw(OUTCOMES[mark]);
}

function readMarksAndPrint([, marks, print]: string[], reading: Reading<State>): void {
  countMarks([marks], reading);
  reading.host.replace(reading.line, print);
}

function readEntry([, id, file, line]: string[], { run, state, block }: Reading<State>): void {
  const { kind } = state;
  const place = file ? { file, line: Number(line) } : {};
  state.kind = undefined;
  block((body) => {
    const fault = readFault(body);
    const { message, details } = fault;
    if (kind === "Skipped") {
      run.diagnostics.push({ severity: "note", code: "skipped", ...place, message: `${id}: ${message}`, details });
    } else run.failures.push({ id, ...place, ...fault, testFile: fault.testFile ?? file });
  });
}

function readFault(body: string[]): Omit<Failure, "id"> {
  const text: string[] = [];
  const frames: Frame[] = [];
  for (const line of body) {
    const frame = line.includes(":in ") ? parseRubyFrame(line.trim()) : undefined;
    if (frame) frames.push(frame);
    else if (line !== "---Backtrace---" && line !== "-".repeat(15)) text.push(line);
  }
  // A failed assertion may hold carets of its own, and has no trace.
  const { rest, statement } = frames.length > 0
    ? splitHighlight(text, frames[0])
    : { rest: text, statement: undefined };
  const { details: [message = "", ...details], diff } = takeDiff(dedent(rest), "--- expected");
  return { message, details, diff, statement, frames: withoutBuiltIns(frames), testFile: rubyTestFile(frames) };
}

/** Outside an application, Rails takes the first slash off an absolute path. */
function readRerun([, file]: string[], { run }: Reading<State>): void {
  const failure = run.failures.at(-1);
  if (!failure) return;
  // An assertion in a helper gives no place in the test's file, only one in its project.
  const project = file.replace(/(?<=\/)(?:test|spec)\/.*/, "");
  const isAbsolute = [failure, ...failure.frames ?? []].some((place) => place.file?.startsWith(`/${project}`));
  failure.testFile = isAbsolute ? `/${file}` : file;
}

function readTotals([text]: string[], { run, state, end }: Reading<State>): void {
  const { runs, failures, errors, skips } = parseCounts(text);
  end({ failed: failures, errors, passed: runs - failures - errors - skips, skipped: skips });
  // The order of the tests only matters to repeat a failure.
  if (state.seed && failures + errors > 0) run.verdict = `seed ${state.seed}`;
}
