import { dedent, type HandBack, type Reading, type Rule, testRunner } from "../kit/mod.ts";
import type { Failure } from "../types.ts";
import { findSanitizerReports } from "./sanitizer.ts";

const BANNER =
  /^(?:Running main\(\) from \S+|Note: Google Test filter = .*|Repeating all tests \(iteration \d+\) \. \. \.)$/;
const START = /^\[={10}\] Running \d+ tests? from \d+ test \w+\.$/;
const TAGGED = /^\[[ A-Z=-]{10}\] /;
/** A print without a newline may stand before it. */
const OUTCOME = /\[ {2,7}(OK|FAILED|SKIPPED) {1,2}\] ([^\s,]+)(?:, (where .+?))?(?: \(\d+ ms\))?$/;
/** The line over a failed assertion; MSVC builds put the message on it. */
const ASSERTION = /^(?:(?:(.+):(\d+)|unknown file): Failure|(?:(.+)\((\d+)\)|unknown file): error: (.*))$/;
const SKIP = /^(.+):(\d+): Skipped$/;
/** Says that a number is itself. */
const LITERAL = /^(-?[\d.]+) evaluates to \1(?:,|, and|\.)$/;
const WORDS: Record<string, string> = { OK: "passed", PASSED: "passed", FAILED: "failed", SKIPPED: "skipped" };

interface State {
  suite: string;
  failed: Set<string>;
}

const CLOSING: Rule<State>[] = [
  {
    on: /^\[ {2}(PASSED|FAILED|SKIPPED) {1,2}\] (\d+) tests?[.,]/,
    wakes: true,
    then: ([, tag, count], { run, end }) => end({ ...run.counts ?? run.seen, [WORDS[tag]]: Number(count) }),
  },
  {
    on: /^\[ {2}FAILED {2}\] ([^\s,]+\.[^\s,]+)(?:, where .+)?$/,
    wakes: true,
    when: (_, { run, host }) => run.ended || Boolean(host.partial && !run.started),
    then([, id], { run, state }) {
      if (!state.failed.has(id)) run.failures.push({ id, message: "FAILED" });
    },
  },
  {
    on: /^ {2}YOU HAVE (\d+) DISABLED TESTS?$/,
    then: ([, count], { run, end }) => end({ ...run.counts, disabled: +count }),
  },
  {
    on:
      /^(?: ?\d+ FAILED TEST(?:S| SUITES?)?|\[ (?: SKIPPED|DISABLED) \] \S+|\[ {2}FAILED {2}\] \S+: SetUpTestSuite .*|)$/,
  },
];

/** Reads GoogleTest. What passing tests print stays unclaimed. */
export const { createReader } = testRunner<State>({
  tool: "gtest",
  state: () => ({ suite: "", failed: new Set() }),
  start: START,
  rules: [
    { on: /^\[ RUN {6}\] (.+)/, wakes: true, then: ([, name], reading) => readTest(reading, [], name) },
    // `--gtest_brief` names a test only at its end, and a suite's set-up has no name.
    {
      on: /^(?!\d+: )(?:.+\.[ch]\w*:\d+|unknown file): Failure$/,
      wakes: true,
      then: ([first], reading) => readTest(reading, [first]),
    },
    {
      on: /^\[-{10}\] (?:\d+ tests? from ([^\s,]+)(?:$|,))?/,
      then: ([, suite = ""], { state }) => state.suite = suite,
    },
    {
      on: /^\[={10}\] \d+ tests? from .* ran\.(?: \((\d+) ms total\))?$/,
      wakes: true,
      then([, milliseconds = 0], { run, end }) {
        run.seconds = Number(milliseconds) / 1000;
        end({ ...run.seen });
      },
    },
    ...CLOSING,
    // A filter has removed the test's start.
    {
      on: new RegExp(`^(?=\\[.+\\..)${OUTCOME.source}`),
      wakes: true,
      then: (outcome, reading) => count(outcome, [], reading),
    },
    { on: BANNER, wakes: true, tentative: true, then: (_, { host, line }) => host.claim(line) },
  ],
  after: CLOSING,
});

/** Reads a test's lines up to its outcome, or up to the death of its binary. */
function readTest(reading: Reading<State>, head: string[], name?: string): void {
  const { run, state } = reading;
  let outcome: RegExpExecArray | undefined;
  run.running = name;
  reading.block((body, handBack) => {
    if (!outcome) return abandon(name ?? state.suite, [...head, ...body], reading, handBack);
    run.running = undefined;
    const printed = outcome.index > 0 ? body : body.slice(0, -1);
    count(outcome, [...head, ...printed], reading);
    if (outcome[1] === "FAILED") return;
    const at = printed.findIndex((text) => SKIP.test(text));
    handBack(0, at < 0 ? printed.length : at);
    const [, file, line] = SKIP.exec(printed[at] ?? "") ?? [];
    const [reason, ...details] = file ? dedent(printed.slice(at + 1)) : [];
    if (reason) run.diagnostics.push({ severity: "note", file, line: +line, message: `Skipped: ${reason}`, details });
  }, (text) => {
    const match = OUTCOME.exec(text);
    if (match && (name ?? match[2]) === match[2]) outcome = match;
    return outcome ? "last" : !START.test(text) && (name !== undefined || !TAGGED.test(text));
  });
}

function count([, tag, name, parameter]: RegExpExecArray, lines: string[], { run, state }: Reading<State>): void {
  if (tag === "OK") run.passed(name);
  else run.saw(WORDS[tag]);
  if (tag !== "FAILED") return;
  state.failed.add(name);
  const failures = readAssertions(name, lines);
  // The id has to be one that `--gtest_filter` takes.
  if (parameter) (failures[0].details ??= []).push(parameter);
  for (const failure of failures) run.failures.push(failure);
}

/** The last words of a test without an outcome stay as they are, unless an assertion or a sanitizer is among them. */
function abandon(id: string, lines: string[], { run }: Reading<State>, handBack: HandBack): void {
  const { failures, rest } = findSanitizerReports(id, lines);
  const others = rest.map((index) => lines[index]);
  const assertions = others.some((text) => ASSERTION.test(text)) ? readAssertions(id, others) : [];
  for (const index of assertions.length > 0 ? [] : rest) handBack(index, index + 1);
  for (const failure of [...assertions, ...failures]) run.failures.push(failure);
}

/** Reads the lines of a failed GoogleTest test: one failure for each place that failed. */
function readAssertions(id: string, lines: readonly string[]): Failure[] {
  const output: string[] = [];
  const places = new Map<string, { file?: string; line?: number; body: string[] }>();
  let body = output;
  for (const text of lines) {
    const match = ASSERTION.exec(text);
    if (!match) {
      body.push(text);
      continue;
    }
    const [file, line, message] = [match[1] ?? match[3], match[2] ?? match[4], match[5]];
    const key = `${file}:${line}`;
    if (!places.has(key)) places.set(key, { file, line: line ? Number(line) : undefined, body: [] });
    body = places.get(key)!.body;
    if (message) body.push(message);
  }
  if (places.size === 0) return [{ id, message: "FAILED", output: dedent(output) }];
  return [...places.values()].map(({ body, ...place }, index) => ({
    id,
    ...place,
    ...readBody(body),
    output: index === 0 ? dedent(output) : undefined,
  }));
}

function readBody(body: string[]): Pick<Failure, "message" | "details" | "diff"> {
  const start = body.indexOf("With diff:");
  let diff: string[] | undefined;
  if (start >= 0) {
    const length = body.slice(start + 1).findIndex((text) => !/^[ +@-]/.test(text));
    diff = body.splice(start, length < 0 ? Infinity : length + 1).slice(1);
  }
  const lines: string[] = [];
  body.forEach((text, index) => {
    if (LITERAL.test(text)) return;
    const isValue = text.startsWith("    Which is: ") && lines.length > 0;
    if (!isValue && text !== "") lines.push(text);
    // A diff holds both values.
    if (isValue && (!diff || index > start)) lines[lines.length - 1] += ` ${text.trim()}`;
  });
  // `FAIL()` says only "Failed" before the user's message.
  if (lines[0] === "Failed" && lines.length > 1) lines.shift();
  const [message = "Failure", ...details] = lines;
  return { message, details: details.map((text) => text.replace(/^ {2}(?! )/, "")), diff };
}
