import { appendTo } from "../../src/collections.ts";
import { BLANK, linesBefore, parseCounts, type Reading, testRunner } from "../kit/mod.ts";
import type { Failure, Line } from "../types.ts";
import { readRspecFailure } from "./rspec-failure.ts";

const SECTION = /^(?:Failures:|Pending: \(Failures listed here .*)$/;
const ENTRY = /^ {2}\d+\) (.+)$/;
const OUTSIDE_EXAMPLES =
  /^An error occurred (?:while loading (\S+?)\.(?: - Did you mean\?)?|in an? `(\S+)` hook\.)$|^While loading \S+ a `raise SyntaxError`/;
const FINISHED = /^Finished in (?:(\d+) minutes? )?([\d.]+) seconds? \(files took /;
const TOTALS = /^\d+ examples?, \d+ failures?(?:,.*)?$/;
const RERUN = /^rspec '?(.+?)(?::\d+|(\[[\d:,]+\])'?) # (.*)$/;
const PROGRESS = /^(?:[.F*]*|Randomized with seed \d+)$/;
const PROGRESS_AND_PRINT = /^[.F*]{8,}(?<=\.)([^.F*].*)$/;
const PROFILE = /^Top \d+ slowest example(?:s \(.*\)| groups):$/;
const ASKS_FOR_PROFILE = /^(?:-p\d*|--profile(?:=\d+)?)$/;
const IGNORED_FOCUS = /^All examples were filtered out; ignoring (\{:?focus(?:=>|: )true\})$/;
const NOT_PASSED = / \((?:FAILED - \d+\)$|PENDING: )/;
const NESTED = /^(?: {2})+\S/;

class State {
  section: "failures" | "pending" | undefined;
  /** What stood before the results. Only the totals show how much of it was progress. */
  earlier: Line[] | undefined;
  profileLines = 0;
  /** The line with the run's times, which are too exact for another run to share. */
  times = "";
  repeatsSummary = false;
  /** Each listed example's failures, by its name. Namesakes are in the order of the list. */
  readonly listed = new Map<string, Failure[][]>();
}

export const { createReader } = testRunner<State>({
  tool: "rspec",
  state: () => new State(),
  rules: [
    { on: SECTION, wakes: true, tentative: true, interrupts: true, then: startSection },
    {
      on: ENTRY,
      when: (_, { run, state, adjacent }) => Boolean(state.section) && (run.started || adjacent),
      then: readEntry,
    },
    { on: OUTSIDE_EXAMPLES, wakes: true, interrupts: true, then: readOutsideError },
    // The error that stopped the loading says why there are none.
    { on: /^No examples found\.$/, interrupts: true, when: (_, { run }) => run.started },
    // Many projects' helpers switch the profile on for every run.
    { on: PROFILE, wakes: true, when: (_, { host }) => !host.mentions(ASKS_FOR_PROFILE), then: countProfile },
    { on: FINISHED, wakes: true, interrupts: true, then: readDuration },
    { on: TOTALS, when: (_, { run }) => run.seconds !== undefined, then: readTotals },
    BLANK,
  ],
  after: [
    { on: RERUN, when: ([, , , name], { state }) => Boolean(state.listed.get(name)?.length), then: readRerun },
    // Each formatter prints the summary, and an error in a required file adds the default formatter to the chosen one.
    {
      on: FINISHED,
      when: (_, { state, line }) => line.text === state.times,
      then: (_, { state }) => state.repeatsSummary = true,
    },
    { on: TOTALS, when: (_, { state }) => state.repeatsSummary, then: (_, { state }) => state.repeatsSummary = false },
    // The seed only matters to repeat a failure.
    { on: /^Randomized with seed \d+$/, when: (_, { run }) => run.failures.length === 0 },
    { on: /^(?:Randomized with seed \d+|rspec \S+ # .*)$/, keeps: true },
    { on: /^(?:Failed examples:)?$/ },
  ],
});

function noteEarlier({ host, state }: Reading<State>): void {
  state.earlier ??= linesBefore(host);
}

function startSection([heading]: string[], reading: Reading<State>): void {
  noteEarlier(reading);
  reading.state.section = heading === "Failures:" ? "failures" : "pending";
}

function readEntry([, id]: string[], { run, state, block }: Reading<State>): void {
  const isPending = state.section === "pending";
  block((body) => {
    if (isPending) return;
    const failures = readRspecFailure(body).map((failure) => ({ id, ...failure }));
    for (const failure of failures) run.failures.push(failure);
    appendTo(state.listed, id.replace(/ FIXED$/, ""), failures);
  }, (text) => !/^ {0,2}\S/.test(text));
}

/** Such an error is not indented, and ends with its backtrace. */
function readOutsideError([, file, phase]: string[], reading: Reading<State>): void {
  noteEarlier(reading);
  let traced = false;
  reading.block((body) => {
    for (const failure of readRspecFailure(body)) {
      reading.run.failures.push({ ...failure, id: "", testFile: file, phase });
    }
  }, (text) => {
    if (traced && text === "") return "last";
    traced = text.startsWith("#");
    return true;
  });
}

function countProfile(_: string[], reading: Reading<State>): void {
  noteEarlier(reading);
  reading.block((lines) => reading.state.profileLines += 1 + lines.length, (text) => text.startsWith("  "));
}

function readDuration([, minutes = "0", seconds]: string[], reading: Reading<State>): void {
  noteEarlier(reading);
  reading.state.times = reading.line.text;
  reading.run.seconds = Number(minutes) * 60 + Number(seconds);
}

function readTotals([text]: string[], { host, run, state, end }: Reading<State>): void {
  const { example = 0, examples = example, failure = 0, failures = failure, pending = 0, error = 0, errors = error } =
    parseCounts(text);
  const { tree, names } = readDocumentation(state.earlier!, examples);
  for (const line of tree) host.claim(line);
  for (const name of names) if (!NOT_PASSED.test(name)) run.passed(name);
  for (const line of state.earlier!) {
    if (PROGRESS.test(line.text)) host.claim(line);
    const print = PROGRESS_AND_PRINT.exec(line.text)?.[1];
    if (print) host.replace(line, print);
    const filter = IGNORED_FOCUS.exec(line.text)?.[1];
    const options = filter && state.earlier!.find(({ text }) => text === `Run options: include ${filter}`);
    if (options) [options, line].forEach((needless) => host.claim(needless));
  }
  const counts = { failed: failures, errors, passed: examples - failures - pending, pending };
  end(examples + errors === 0 ? text : { ...counts, "profile lines omitted": state.profileLines });
}

/** Where one line holds several examples, only the position in brackets runs the right one again. */
function readRerun([, file, position, name]: string[], { state }: Reading<State>): void {
  for (const failure of state.listed.get(name)!.shift()!) {
    failure.testFile = file;
    if (position) failure.id += ` ${position}`;
  }
}

/** Picks the documentation formatter's tree out of the lines before a run's results, with its examples' full names. */
function readDocumentation(lines: Line[], examples: number): { tree: Line[]; names: string[] } {
  const tree: Line[] = [];
  for (const [index, line] of lines.entries()) {
    // The tree descends one level at a time, so a line that is indented further is a print.
    const isBranch = tree.length > 0 && NESTED.test(line.text) && depth(line) <= depth(tree.at(-1)) + 2;
    if (isBranch || isTopGroup(lines, index)) tree.push(line);
  }
  // Any text can be an example's name. So the tree counts only if it has a leaf for each example, and no more.
  const path: string[] = [];
  const names = tree.flatMap((line, index) => {
    path.splice(depth(line) / 2, Infinity, line.text.trim());
    return depth(line) > 0 && depth(tree[index + 1]) <= depth(line) ? path.join(" ") : [];
  });
  return names.length === examples ? { tree, names } : { tree: [], names: [] };
}

function isTopGroup(lines: Line[], index: number): boolean {
  return lines[index - 1]?.text === "" && depth(lines[index]) === 0 && depth(lines[index + 1]) === 2;
}

function depth(line: Line | undefined): number {
  return line?.text.search(/\S/) ?? 0;
}
