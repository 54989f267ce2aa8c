// The console runners of NUnit and xUnit.net.
import { sumCounts } from "../../src/report/headline.ts";
import { BLANK, linesBefore, type Reading, testRunner } from "../kit/mod.ts";
import type { Line } from "../types.ts";
import { readDotnetFailure } from "./test.ts";

const NUNIT_ENTRY =
  /^\d+(?:-\d+)?\) (Failed|Error|Invalid|Cancelled|Warning|Ignored|Explicit|Skipped|SetUp \w+|TearDown \w+) : (\S.*)$/;
const NUNIT_HEADING =
  /^(?:Tests Not Run|Errors, Failures and Warnings|Errors and Failures|Run Settings|Test Run Summary)$/;
const NUNIT_TOTALS =
  /^ {2}Test Count: \d+, Passed: (\d+), Failed: (\d+), (?:Warnings: (\d+), )?Inconclusive: (\d+), Skipped: (\d+)$/;
const NUNIT_TIMES = /^ +(?:Start time|End time|Duration): \d/;
const NUNIT_NOISE =
  /^(?:Copyright \([cC]\) .*Charlie Poole.*|\w+day, .*\d{4} \d+:\d\d:\d\d.*|Runtime Environment|Test (?:Files|Filters|Discovery)| +(?:OS Version|CLR Version|Runtime|Overall result|Test|Where): .*| {4}\S.*\.(?:dll|exe|csproj))$/;

interface NunitState {
  /** What each test printed, which stands under a label with its name. */
  prints: Map<string, Line[]>;
  labelled?: string;
}

export const nunit = testRunner<NunitState>({
  tool: "nunit",
  start: /^NUnit(?:Lite| Console(?: Runner)?) \d/,
  state: () => ({ prints: new Map() }),
  rules: [
    {
      on: /^(?:(Passed|Failed|Error|Ignored|Skipped|Explicit|Invalid|Warning|Inconclusive) )?=> (\S.*)$/,
      then: readLabel,
    },
    { on: NUNIT_ENTRY, wakes: true, interrupts: true, then: readNunitEntry },
    { on: NUNIT_HEADING, wakes: true, tentative: true, interrupts: true, then: readNunitHeading },
    { on: NUNIT_TOTALS, wakes: true, then: readNunitTotals },
    { on: NUNIT_TIMES },
    { on: NUNIT_NOISE },
    { on: /^$/, tentative: true, then: (_, reading) => notePrints(reading) },
  ],
  after: [{ on: NUNIT_TIMES }, { on: /^ {4}(?:Failed|Skipped) Tests - / }, BLANK],
});

type NunitReading = Reading<NunitState>;

function notePrints({ host, state }: NunitReading): void {
  if (state.labelled) state.prints.set(state.labelled, linesBefore(host));
  state.labelled = undefined;
}

function readLabel([, outcome, name]: string[], reading: NunitReading): void {
  notePrints(reading);
  if (outcome === "Passed") reading.run.passed(name);
  else if (!outcome) reading.state.labelled = reading.run.running = name;
}

function readNunitHeading([heading]: string[], { run, block }: NunitReading): void {
  run.running = undefined;
  if (heading === "Run Settings" && run.started) block(() => {}, (text) => /^ {4}[\w ]+: /.test(text));
}

function readNunitEntry([, kind, name]: string[], { host, run, state, block }: NunitReading): void {
  block((body) => {
    const failure = readDotnetFailure(name, body);
    if (/^(?:Warning|Ignored|Explicit|Skipped)$/.test(kind)) {
      const { message, details } = failure;
      run.diagnostics.push({
        severity: kind === "Warning" ? "warning" : "note",
        code: kind,
        message: `${name}: ${message}`,
        details,
      });
      return;
    }
    const prints = state.prints.get(name) ?? [];
    state.prints.delete(name);
    for (const line of prints) host.claim(line);
    run.failures.push({ ...failure, phase: /^(\w+) /.exec(kind)?.[1], output: prints.map(({ text }) => text) });
  });
}

function readNunitTotals([, ...stated]: string[], { end }: NunitReading): void {
  const [passed, failed, warnings, inconclusive, skipped] = stated.map((count) => Number(count ?? 0));
  end({ failed, passed, warnings, inconclusive, skipped });
}

const XUNIT_OUTCOME = /^ {4}(\S.*) \[(PASS|FAIL|SKIP|STARTING|FINISHED|NOT RUN)\](?: Time: \S+)?$/;
const XUNIT_FAULT = /^ {4}\[(FATAL ERROR|Test [\w ]*Cleanup Failure \(.*\))\] /;
const XUNIT_TOTALS =
  /^ {3}\S.* Total: +(\d+), Errors: +(\d+), Failed: +(\d+), Skipped: +(\d+), (?:Not Run: +(\d+), )?Time: /;

export const xunit = testRunner({
  tool: "xunit",
  start: /^xUnit\.net (?:v3 )?(?:In-Process|Console) Runner /,
  rules: [
    { on: XUNIT_OUTCOME, then: readXunitOutcome },
    { on: XUNIT_FAULT, then: ([, phase], reading) => readXunitFailure("", reading, phase) },
    { on: XUNIT_TOTALS, then: addXunitTotals },
    { on: /^=== TEST EXECUTION SUMMARY ===$/, wakes: true },
    { on: /^ {2}(?:Discovering|Discovered|Starting|Finished): +\S/ },
  ],
  after: [{ on: XUNIT_TOTALS, then: addXunitTotals }, { on: /^ +(?:-+ {2,}[- ]+$|GRAND TOTAL: )/ }],
});

function readXunitOutcome([, name, outcome]: string[], reading: Reading<undefined>): void {
  const { run, block } = reading;
  if (outcome === "FAIL") readXunitFailure(name, reading);
  else if (outcome === "PASS") run.passed(name);
  else if (outcome === "SKIP") block(() => run.saw("skipped"), isXunitBody);
  else run.running = outcome === "STARTING" ? name : undefined;
}

function readXunitFailure(name: string, { run, block }: Reading<undefined>, phase?: string): void {
  block((body) => run.failures.push({ ...readDotnetFailure(name, body), phase }), isXunitBody);
}

function isXunitBody(text: string): boolean {
  return text.startsWith("      ");
}

/** Each assembly has a line of totals. */
function addXunitTotals([, ...stated]: string[], { run, end }: Reading<undefined>): void {
  const [total, errors, failed, skipped, notRun] = stated.map((count) => Number(count ?? 0));
  const counts = { failed, errors, passed: total - failed - skipped - notRun, skipped, "not run": notRun };
  end(sumCounts(run.counts, counts)!);
}
