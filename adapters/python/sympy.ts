// SymPy's own runners, `bin/test` and `bin/doctest`.
import { parseTraceback } from "../../src/formats/traces/python.ts";
import { anyOf } from "../../src/text/any-of.ts";
import { claimBefore, type Reading, testRunner } from "../kit/mod.ts";
import { toFault } from "./assertion.ts";
import { readExample, STARS } from "./doctest.ts";

const HEADER =
  /^(?:executable|architecture|cache|ground types|numpy|random seed|hash randomization|split):(?: {2,}| on| off)/;
const BEFORE_FILE = anyOf(/^$/, HEADER);
const FILE = /^(\S[^\s/]*\/\S+\.(?:py|rst)) ?\[\d+\] ([.FEfXswTK]*) *(?:\[(?:OK|FAIL)\])?$/;
const MARKS = /^([.FEfXswTK]+) *(?:\[(?:OK|FAIL)\])?$/;
/** A skipped test has its reason before the mark. */
const RESULT = /^(test_\w*|[\w.]+\.\w+) (?:(.+) )?(ok|[FEfXswTK]) *(?:\[(?:OK|FAIL)\])?$/;
const TITLE = /^(?:_* )?([a-z/]\S*)(?: _*)?$/;
const RULE = /^_{70,}$/;
const TOTALS = /^=* ?tests finished: (.*?),? ?(?:in ([\d.]+) seconds)? ?=*$/;
const COUNT = /^(\d+) (.+)$/;

interface State {
  file: string;
  reasons: Set<string>;
  /** The tests that the progress lines marked as failed, for a run whose tracebacks are missing. */
  marked: { id: string; testFile?: string; message: string }[];
  /** The counts on the first line of totals that take two. */
  counts: Record<string, number>;
}

export const { createReader } = testRunner<State>({
  tool: "sympy",
  start: /^=+ (?:test process starts|rst doctests start) =+$/,
  state: () => ({ file: "", reasons: new Set(), marked: [], counts: {} }),
  rules: [
    { on: RESULT, wakes: true, when: isResult, then: readResult },
    { on: HEADER, tentative: true },
    { on: /^$|^ +\[(?:OK|FAIL)\]$/, tentative: true },
    { on: FILE, wakes: true, then: readFile },
    { on: MARKS, when: (_, { state }) => state.file !== "", then: ([, marks], reading) => readMarks(marks, reading) },
    { on: RULE, wakes: true, interrupts: true, tentative: true, when: (_, reading) => isSympy(reading) },
    { on: /^_+ (?:slowest|unexpectedly fast|xpassed) tests _+$/, keeps: true },
    {
      on: TITLE,
      interrupts: true,
      when: ([line, title], reading) => isTitle(line, title) && isSympy(reading),
      then: readFailure,
    },
    { on: TOTALS, wakes: true, interrupts: true, then: readTotals },
    {
      on: /^=* ?((?:\d+ [a-z ]+, )*)in ([\d.]+) seconds ?=*$/,
      when: (_, { state }) => "passed" in state.counts,
      then: readTotals,
    },
  ],
  after: [{ on: /^DO \*NOT\* COMMIT!$/ }],
  close({ run, state }) {
    const explained = new Set(run.failures.map(({ id }) => id));
    const stated = run.counts ? (run.counts.failed ?? 0) + (run.counts.errors ?? 0) : state.marked.length;
    if (run.failures.length >= stated) return;
    run.failures = run.failures.concat(state.marked.filter(({ id }) => id ? !explained.has(id) : !run.counts));
  },
});

/** Whether lines that other runners print too are SymPy's. Behind `tail`, only the command shows that. */
function isSympy({ run, host }: Reading<State>): boolean {
  return run.started || (host.mentions(/^(?:\S*bin\/)?(?:doc)?test$/) && host.mentions(/(?:^|\/)sympy\b/));
}

/** A long name leaves no room for the underscores around it. */
function isTitle(line: string, title: string): boolean {
  return title.includes(".") && (line.startsWith("_") || (line.startsWith(" ") && title.includes(".py:")));
}

function isResult([line, , reason, mark]: RegExpExecArray, reading: Reading<State>): boolean {
  return (!reason || /[swTK]/.test(mark)) && (isSympy(reading) || /^test_.* {4}\[(?:OK|FAIL)\]$/.test(line));
}

function readFile([, file, marks]: RegExpExecArray, reading: Reading<State>): void {
  claimBefore(reading.host, BEFORE_FILE);
  reading.state.file = reading.run.running = file;
  readMarks(marks, reading);
}

function readMarks(marks: string, { run, state }: Reading<State>): void {
  for (const mark of marks) {
    if (mark === ".") run.saw("passed");
    if (mark === "F" || mark === "E") state.marked.push({ id: "", testFile: state.file, message: mark });
  }
}

function readResult([, id, reason, mark]: RegExpExecArray, { run, state }: Reading<State>): void {
  if (mark === "ok") run.passed(id);
  if (mark === "F" || mark === "E") {
    state.marked.push({ id, testFile: state.file || undefined, message: mark === "F" ? "failed" : "exception" });
  }
  if (!reason || state.reasons.has(reason)) return;
  state.reasons.add(reason);
  run.diagnostics.push({ severity: "note", message: `${id} skipped: ${reason}` });
}

function readFailure([, title]: RegExpExecArray, { block, run, host }: Reading<State>): void {
  const [, testFile, id = ""] = /^([^:]+\.py)(?:::?(.+))?$/.exec(title) ?? [];
  block((lines) => {
    const examples = lines.join("\n").split(new RegExp(STARS.source, "m")).map((text) => text.trim().split("\n"));
    const failures = examples.map((example) => readExample(example, host.root));
    if (failures.every((failure) => failure !== undefined)) run.failures.push(...failures);
    else run.failures.push({ ...toFault(parseTraceback(lines), host.root), id: testFile ? id : title, testFile });
  });
}

/** Totals that are wider than the terminal take two lines, and only the last has the time. */
function readTotals([, list, seconds]: RegExpExecArray, { run, state, end }: Reading<State>): void {
  for (const part of list.split(/, ?/)) {
    const [, count, word] = COUNT.exec(part) ?? [];
    const key = word === "exceptions" ? "errors" : word;
    if (count) state.counts[key] = (state.counts[key] ?? 0) + Number(count);
  }
  if (seconds === undefined) return;
  run.seconds = Number(seconds);
  end(state.counts);
}
