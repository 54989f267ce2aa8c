import { readPhpError } from "../../src/formats/traces/php.ts";
import { BLANK, claimBefore, type Reading, takeDiff, type TestRun, testRunner } from "../kit/mod.ts";
import type { Failure } from "../types.ts";

const BANNER = /^PHPUnit \S+ (?:#\w+ )?by Sebastian Bergmann/;
const PROGRESS = /^([.FEWRSIDN]+) +\d+ \/ \d+ \( *\d+%\)$/;
const NOISE =
  /^(?:--|\.{2,}|(?:Runtime|Configuration): +\S.*|Summary of (?:non-successful tests|tests with errors, failures, or issues):)$/;
const TIME = /^Time: (?:(\d+):(\d+(?:\.\d+)?)|[^,]+), Memory: /;
const SECTION = /^(?:There (?:was|were) \d+|\d+ tests? triggered \d+) ([\w ]+?)s?:$/;
const NUMBERED_ENTRY = /^(\d+)\) (.*)$/;
const TEST_NAME = /^[\w\\]+::/;
const VERDICT = /^(?:(?:FAILURES|ERRORS|WARNINGS)!|OK, but .+!)$/;
const TOTALS = /^(?:OK \((\d+) tests?, \d+ assertions?\)|Tests: (\d+), Assertions: \d+(.*)\.)$/;
const TESTDOX_RESULT = /^ ([✔✘↩☢∅⚠]) (.+)$/;
const TESTDOX_CLASS = /^[A-Z][\w\\ ]*(?:\([\w\\]+\))?$/;
const TESTDOX_BODY = /^ {3}[│┐├┊╵┴] ?/;
const TESTDOX_KINDS: Record<string, string> = {
  "✘": "failure",
  "☢": "risky test",
  "∅": "incomplete test",
  "⚠": "warning",
};

class State {
  /** The list being read, by its word for an entry: `failure`, `risky test`, `deprecation`. */
  section: { kind: string; entries: number } | undefined;
  /** Whether the verdict above the totals has been read. */
  judged = false;
  testdoxClass = "";
  /** TestDox lists the failures a second time. */
  readonly listed = new Set<string>();
}

export const { createReader } = testRunner<State>({
  tool: "phpunit",
  start: BANNER,
  state: () => new State(),
  rules: [
    { on: PROGRESS, wakes: true, then: readProgress },
    // Many tools print ticks.
    { on: TESTDOX_RESULT, wakes: true, when: (_, { host }) => host.mentions(/phpunit$/), then: readTestdox },
    { on: TESTDOX_RESULT, then: readTestdox },
    {
      on: SECTION,
      wakes: true,
      tentative: true,
      interrupts: true,
      then: ([, kind], { state }) => state.section = { kind, entries: 0 },
    },
    { on: NUMBERED_ENTRY, interrupts: true, when: isNext, then: readEntry },
    { on: VERDICT, wakes: true, tentative: true, interrupts: true, then: (_, { state }) => state.judged = true },
    {
      on: TIME,
      wakes: true,
      then: ([, minutes = 0, seconds = 0], { run }) => run.seconds = Number(minutes) * 60 + Number(seconds),
    },
    { on: TOTALS, when: mayEnd, then: (totals, { end }) => end(readTotals(totals)) },
    { on: /^No tests executed!$/, interrupts: true, then: ([verdict], { end }) => end(verdict) },
    { on: NOISE },
    BLANK,
  ],
});

function readProgress([, marks]: string[], { host, run }: Reading<State>): void {
  // Behind a filter only the last line of progress wakes the reader.
  claimBefore(host, PROGRESS);
  run.saw("passed", marks.split(".").length - 1);
}

/** Earlier totals are a test's own print. */
function mayEnd(_: string[], { run, state }: Reading<State>): boolean {
  return run.seconds !== undefined || state.judged;
}

function isNext([, number, title]: string[], { run, state }: Reading<State>): boolean {
  // JUnit 4 numbers its failures under the same heading.
  return state.section?.entries === Number(number) - 1 && (run.started || TEST_NAME.test(title));
}

function readEntry([, , id]: string[], { run, state, block }: Reading<State>): void {
  const section = state.section!;
  section.entries++;
  let afterBlank = false;
  block((body) => addEntry(run, section.kind, id, body, TEST_NAME.test(id)), (text) => {
    const ends = afterBlank && TOTALS.test(text);
    afterBlank = text === "";
    return !ends;
  });
}

function readTestdox([, mark, name]: string[], { host, run, state, block }: Reading<State>): void {
  const [heading, above] = host.before();
  if (heading && !above?.text && TESTDOX_CLASS.test(heading.text)) {
    host.claim(heading);
    state.testdoxClass = heading.text.replace(/ \(.*/, "");
  }
  const id = `${state.testdoxClass} > ${name}`;
  if (!TESTDOX_KINDS[mark]) return mark === "✔" ? run.passed(id) : run.saw("skipped");
  block((lines) => {
    const key = [id, ...lines].join("\n");
    if (state.listed.has(key)) return;
    state.listed.add(key);
    addEntry(run, TESTDOX_KINDS[mark], id, lines.map((text) => text.replace(TESTDOX_BODY, "")), true);
  }, (text) => TESTDOX_BODY.test(text));
}

function readTotals([, ok, tests = ok, rest = ""]: string[]): Record<string, number> {
  const stated = [...rest.matchAll(/, ([\w ]+): (\d+)/g)].map(([, word, count]) => [word.toLowerCase(), Number(count)]);
  const { failures = 0, errors = 0, skipped = 0, incomplete = 0, ...issues } = Object.fromEntries(stated);
  const passed = Math.max(0, Number(tests) - failures - errors - skipped - incomplete);
  return { failed: failures, errors, passed, skipped, incomplete, ...issues };
}

/** An entry is headed by its test's name, by its place, or by its message. */
function addEntry(run: TestRun, kind: string, title: string, body: string[], isTestName: boolean): void {
  while (body.at(-1) === "" || body.at(-1) === "--") body.pop();
  if (/^(?:failure|error|PHPUnit error)$/.test(kind)) {
    run.failures.push({ id: title, ...readPhpunitFailure(body) });
    return;
  }
  const named = isTestName && body.length > 0;
  const { message, details = [], diff = [], frames = [] } = readPhpunitFailure(named ? body : [title, ...body]);
  const [place, ...callers] = frames.filter(({ library }, index) => !library || index === 0);
  const calls = callers.map(({ file, line }) => `at ${file}:${line}`);
  run.diagnostics.push({
    severity: /skipped|incomplete/.test(kind) ? "note" : "warning",
    code: kind,
    file: place?.file,
    line: place?.line,
    message,
    details: [named ? title : "", ...details, ...diff, ...calls].filter(Boolean),
  });
}

/** Reads the text under a test's name. */
export function readPhpunitFailure(body: string[]): Omit<Failure, "id"> {
  const error = readPhpError(body);
  const { details, diff } = takeDiff(error.details!, "--- Expected");
  const testFile = error.frames.findLast(({ library }) => !library)?.file;
  return { ...error, details, diff: diff?.filter((line, index) => line !== "@@ @@" || index > 2), testFile };
}
