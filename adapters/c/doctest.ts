import { BLANK, claimBefore, dedent, linesBefore, parseCounts, type Reading, testRunner } from "../kit/mod.ts";
import type { Host, Place } from "../types.ts";
import { FailedAssertions, toleratedFailure } from "./assertions.ts";

const PLACE = String.raw`^(?!\d+: )(\S.{0,500}?)(?::(\d+)|\((\d+)\)):`;
const TEST_PLACE = new RegExp(`${PLACE}$`);
const RESULT = new RegExp(`${PLACE} (FATAL ERROR|ERROR|WARNING|MESSAGE|SUCCESS): (.*)$`);
/** Tells a result from a line that the code under test has logged in the same form. */
const ASSERTION = /^(?:(?:CHECK|REQUIRE|WARN)\w*\( |test case (?:THREW exception|CRASHED): )/;
const SEPARATOR = /^={79}$/;
const DECORATION = /^(?:DESCRIPTION|TEST SUITE): /;
/** It stands for an exception in a subcase. The exception's own message follows under another heading. */
const UNTRANSLATED = "test case THREW exception: exception thrown in subcase - will translate later";

interface State {
  test: string;
  place: Place;
  subcase?: string;
  /** How many failures the tests before this one had. */
  earlierFailures: number;
  assertions: FailedAssertions;
}

/** Reads the console reporter of doctest, the C++ framework. What tests print stays unclaimed. */
export const { createReader } = testRunner<State>({
  tool: "doctest",
  start: /^\[doctest\] doctest version is "/,
  state: () => ({ test: "", place: {}, earlierFailures: 0, assertions: new FailedAssertions() }),
  rules: [
    {
      on: RESULT,
      wakes: true,
      when: ([, , , , , message], { run, adjacent }) => ASSERTION.test(message) || (run.started && adjacent),
      then: readResult,
    },
    {
      on: /^(?:TEST CASE: {2}| {2}(?=Scenario: ))(.*)$/,
      wakes: true,
      when: (_, { host }) => findPlace(host) !== undefined,
      then: readHeading,
    },
    {
      on: /^DEEPEST SUBCASE STACK REACHED \(DIFFERENT FROM THE CURRENT ONE\):$/,
      then: (_, reading) => readSubcases(reading),
    },
    {
      on: /^(?:Allowed to fail|Failed (?:exactly \d+ times )?as expected) so marking it as not failed!?$/,
      then([verdict], { run, state }) {
        for (const failure of run.failures.splice(state.earlierFailures)) {
          run.diagnostics.push(toleratedFailure(failure, verdict));
        }
      },
    },
    {
      on:
        /^(?:Should have failed but didn't! Marking it as failed|Didn't fail exactly \d+ times so marking it as failed|Test case exceeded time limit of [\d.]+)!$/,
      then: ([message], { run, state }) => run.failures.push({ id: state.test, ...state.place, message }),
    },
    {
      on: /^\[doctest\] test cases: +\d+ \| (.+)$/,
      wakes: true,
      then([, counts], { host, end }) {
        claimBefore(host, SEPARATOR);
        end(parseCounts(counts));
      },
    },
    { on: /^\[doctest\] run with "--help" for options$/ },
    BLANK,
  ],
  after: [{ on: /^\[doctest\] (?:assertions: +\d+ \| |Status: (?:SUCCESS|FAILURE)!$)/ }],
});

/** The place of the test whose name is being read. */
function findPlace(host: Host): Place | undefined {
  const above = linesBefore(host, 3).findLast(({ text }) => !DECORATION.test(text));
  const [, file, number, msvcNumber] = TEST_PLACE.exec(above?.text ?? "") ?? [];
  return file ? { file, line: Number(number ?? msvcNumber) } : undefined;
}

/** A heading is printed only once a test has something to say, and again for each of its subcases. */
function readHeading([, name]: RegExpExecArray, reading: Reading<State>): void {
  const { host, run, state } = reading;
  const place = findPlace(host)!;
  const above = linesBefore(host, 4);
  const start = above.findLastIndex(({ text }) => !DECORATION.test(text));
  for (const line of above.slice(SEPARATOR.test(above[start - 1]?.text ?? "") ? start - 1 : start)) host.claim(line);
  if (name !== state.test || place.file !== state.place.file || place.line !== state.place.line) {
    state.earlierFailures = run.failures.length;
  }
  state.test = name;
  state.place = place;
  readSubcases(reading);
}

function readSubcases({ state, block }: Reading<State>): void {
  block((names) => {
    state.subcase = names.length > 0 ? `subcase ${names.map((text) => text.trim()).join(" > ")}` : undefined;
  }, (text) => text.startsWith("  "));
}

function readResult([, file, number, msvcNumber, outcome, message]: RegExpExecArray, reading: Reading<State>): void {
  const { run, state } = reading;
  const place = { file, line: Number(number ?? msvcNumber) };
  // A blank line ends a result, unless it is a part of a compared string.
  let inValues = false;
  const holds = (text: string) => {
    if (SEPARATOR.test(text) || (text === "" && !inValues)) return false;
    inValues = (inValues || text.startsWith("  values: ")) && !text.endsWith(" )");
    return true;
  };
  reading.block((body) => {
    const details = toDetails(body);
    if (outcome.endsWith("ERROR")) {
      const isTranslation = message.startsWith("test case THREW") &&
        run.failures.at(-1)?.message.startsWith(UNTRANSLATED);
      const logged = isTranslation ? run.failures.pop()!.details ?? [] : [];
      const failure = { id: state.test, phase: state.subcase, ...place, message };
      state.assertions.add({ ...failure, details: details.length > 0 ? details : logged }, run);
    } else {
      const said = [state.test, state.subcase, message].filter(Boolean).join(": ");
      run.diagnostics.push({ severity: outcome === "WARNING" ? "warning" : "note", ...place, message: said, details });
    }
  }, holds);
}

/** doctest does not quote strings. A report drops blank lines, so values that hold one get `\n` for their breaks. */
function toDetails(body: string[]): string[] {
  const logged = body.findIndex((text) => text.startsWith("  logged: "));
  const values = logged < 0 ? body : body.slice(0, logged);
  const [first, ...rest] = values.includes("") ? [values.join("\\n")] : values;
  // The further lines of a value start at the margin.
  return [...first ? [first.trimStart()] : [], ...rest, ...dedent(body.slice(values.length))];
}
