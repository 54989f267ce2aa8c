import { BLANK, claimBefore, dedent, linesBefore, type Reading, testRunner } from "../kit/mod.ts";
import type { Host } from "../types.ts";
import { FailedAssertions, toleratedFailure } from "./assertions.ts";

/** The line over an assertion. Version 3 may put the word for a warning on the next line. */
const RESULT = /^(?!\d+: )(\S.{0,500}?)(?::(\d+)|\((\d+)\)): (FAILED|FAILED - but was ok|PASSED|SKIPPED|warning):$/;
const BARE_PLACE = /^(?!\d+: )(\S.{0,500}?)(?::(\d+)|\((\d+)\)): ?$/;
/** A test's name and sections, and its place. They are printed only once the test has something to say. */
const HEADING = /(?:^|\n)-{79}\n((?:(?!-{79}\n).+\n)+)-{79}\n.+(?::\d+|\(\d+\))\n\.{79}\n$/;
const HEADING_LINES = 30;
const LABEL = /^(?:with|due to|explicitly|because) .*:$/;
const COUNT = /(\d+) (passed|failed as expected|failed|skipped)/g;

interface State {
  test: string;
  section?: string;
  /** The line that gives the random seed. */
  seed?: string;
  assertions: FailedAssertions;
}

/** Reads the console reporter of Catch2, versions 2 and 3. What tests print stays unclaimed. */
export const { createReader } = testRunner<State>({
  tool: "catch2",
  state: () => ({ test: "", assertions: new FailedAssertions() }),
  rules: [
    // A compiler may print a bare warning too.
    { on: RESULT, wakes: true, when: ([, , , , word], { run }) => word !== "warning" || run.started, then: readResult },
    { on: BARE_PLACE, when: (_, { host }) => findHeading(host) !== undefined, then: readResult },
    {
      on: /^test cases: +\d+ \| (.+)$/,
      wakes: true,
      then: ([, counts], reading) =>
        endRun(Object.fromEntries([...counts.matchAll(COUNT)].map(([, count, word]) => [word, +count])), reading),
    },
    {
      on: /^All tests passed \(\d+ assertions? in (\d+) test cases?\)$/,
      wakes: true,
      then: ([, passed], reading) => endRun({ passed: +passed }, reading),
    },
    {
      on: /^Randomness seeded to: \d+$/,
      wakes: true,
      tentative: true,
      then: ([seed], { state }) => state.seed = seed,
    },
    {
      on: /^\S.* is a Catch2? v[\w.-]+ host application\.$/,
      wakes: true,
      then: (_, { host }) => claimBefore(host, /^(?:~{79}|Filters: .*|)$/),
    },
    { on: /^Run with -\? for options$/ },
    { on: /^Filters: \S/, wakes: true, tentative: true },
    BLANK,
  ],
  after: [{ on: /^assertions: +(?:\d+ \| |- none -$)/ }, { on: /^$/ }],
  close({ run, state }) {
    if (!run.counts) return;
    if (!run.counts.failed) {
      for (const failure of run.failures.splice(0)) run.diagnostics.push(toleratedFailure(failure, "FAILED"));
    } else if (state.seed && Object.values(run.counts).reduce((sum, count) => sum + count) > 1) {
      // The seed decides the order of the tests.
      run.diagnostics.push({ severity: "note", message: state.seed });
    }
  },
});

function endRun(counts: Record<string, number>, { host, end }: Reading<State>): void {
  claimBefore(host, /^={79,80}$/);
  end(counts);
}

function readResult([, file, number, msvcNumber, outcome]: RegExpExecArray, reading: Reading<State>): void {
  const { run, state } = reading;
  takeHeading(reading);
  const place = { file, line: Number(number ?? msvcNumber) };
  reading.block((body) => {
    const [message = outcome ?? "", ...details] = joinLabels(body);
    if (outcome === "FAILED") {
      state.assertions.add({ id: state.test, phase: state.section, ...place, message, details }, run);
    } else if (outcome === "warning" || message === "warning:") {
      const [warning = "", ...rest] = dedent(outcome ? body : body.slice(1));
      run.diagnostics.push({ severity: "warning", ...place, message: warning, details: rest });
    } else {
      const said = [state.test, state.section, outcome, message].filter(Boolean).join(": ");
      run.diagnostics.push({ severity: "note", ...place, message: said, details });
    }
  }, (text) => text !== "");
}

/** The heading that stands directly before the line being read: its lines, and those of the names in it. */
function findHeading(host: Host) {
  const before = linesBefore(host, HEADING_LINES);
  const match = HEADING.exec(before.map(({ text }) => text).join("\n"));
  if (!match) return undefined;
  const length = match[0].trimStart().split("\n").length;
  return { lines: before.slice(-length), names: match[1].trimEnd().split("\n") };
}

function takeHeading({ host, state }: Reading<State>): void {
  const heading = findHeading(host);
  if (!heading) return;
  for (const line of heading.lines) host.claim(line);
  // Sections are indented by two. A name that is too long goes on at the margin, or under the text after its colon.
  const [first, ...rest] = heading.names;
  const hanging = first.includes(": ") ? first.indexOf(": ") + 2 : 0;
  const firstSection = rest.findIndex((text) => text.search(/\S/) !== hanging || /^ +(?:Given|When|Then): /.test(text));
  const sections = firstSection < 0 ? [] : rest.splice(firstSection);
  state.test = rest.reduce((name, text) => name + (/\w[-/]$/.test(name) ? "" : " ") + text.trim(), first);
  state.section = sections.length > 0 ? `section ${sections.map((text) => text.trim()).join(" > ")}` : undefined;
}

/** Puts a value of one line beside its label, and takes the indent off the assertion above them. */
function joinLabels(body: readonly string[]): string[] {
  const parts: string[][] = [[]];
  for (const text of body) {
    if (LABEL.test(text)) parts.push([]);
    parts.at(-1)!.push(text);
  }
  const [assertion, ...labelled] = parts;
  return [
    ...dedent(assertion),
    ...labelled.flatMap((part) => part.length === 2 ? `${part[0]} ${part[1].trim()}` : part),
  ];
}
