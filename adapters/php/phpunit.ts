import { dedent, type Reading, type TestRun, testRunner } from "../kit/mod.ts";
import type { Failure, Frame } from "../types.ts";

const BANNER = /^PHPUnit \S+ (?:#\w+ )?by Sebastian Bergmann/;
const PROGRESS = /^([.FEWRSIDN]+) +\d+ \/ \d+ \( *\d+%\)$/;
const NOISE =
  /^(?:|--|\.{2,}|(?:Runtime|Configuration): +\S.*|Summary of (?:non-successful tests|tests with errors, failures, or issues):)$/;
const TIME = /^Time: (?:(\d+):(\d+(?:\.\d+)?)|[^,]+), Memory: /;
const SECTION = /^(?:There (?:was|were) \d+|\d+ tests? triggered \d+) ([\w ]+?)s?:$/;
const NUMBERED_ENTRY = /^(\d+)\) (.*)$/;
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
  testdoxClass = "";
  /** TestDox lists the failures a second time. */
  readonly listed = new Set<string>();
}

export const { createReader } = testRunner<State>({
  tool: "phpunit",
  start: BANNER,
  state: () => new State(),
  rules: [
    { on: PROGRESS, then: ([, marks], { run }) => run.saw("passed", marks.split(".").length - 1) },
    { on: TESTDOX_RESULT, then: readTestdox },
    { on: SECTION, interrupts: true, then: ([, kind], { state }) => state.section = { kind, entries: 0 } },
    { on: NUMBERED_ENTRY, interrupts: true, when: isNext, then: readEntry },
    { on: VERDICT, interrupts: true, then: (_, { state }) => state.section = undefined },
    { on: TIME, then: ([, minutes = 0, seconds = 0], { run }) => run.seconds = Number(minutes) * 60 + Number(seconds) },
    // Totals before the `Time:` line are a test's own print.
    { on: TOTALS, when: (_, { run }) => run.seconds !== undefined, then: (totals, { end }) => end(readTotals(totals)) },
    { on: /^No tests executed!$/, interrupts: true, then: ([verdict], { end }) => end(verdict) },
    { on: NOISE },
  ],
});

function isNext([, number]: string[], { state }: Reading<State>): boolean {
  return state.section?.entries === Number(number) - 1;
}

function readEntry([, , id]: string[], { run, state, block }: Reading<State>): void {
  const section = state.section!;
  section.entries++;
  let afterBlank = false;
  block((body) => addEntry(run, section.kind, id, body, /^[\w\\]+::/.test(id)), (text) => {
    const ends = afterBlank && TOTALS.test(text);
    afterBlank = text === "";
    return !ends;
  });
}

function readTestdox([, mark, name]: string[], { host, run, state, block }: Reading<State>): void {
  const [heading, above] = host.before();
  if (heading && !above && TESTDOX_CLASS.test(heading.text)) {
    host.claim(heading);
    state.testdoxClass = heading.text.replace(/ \(.*/, "");
  }
  if (!TESTDOX_KINDS[mark]) return run.saw(mark === "✔" ? "passed" : "skipped");
  const id = `${state.testdoxClass} > ${name}`;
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

const FRAME = /^((?:phar:\/\/)?(?:\/|[A-Z]:\\)[^:]+):(\d+)$/;
const LIBRARY = /[\\/]vendor[\\/]|^phar:|^\/usr\//;

/** Reads the text under a test's name: the message, perhaps a diff, the trace, and the same for each cause. */
export function readPhpunitFailure(body: string[]): Omit<Failure, "id"> {
  const text: string[] = [];
  const diff: string[] = [];
  const frames: Frame[] = [];
  const places = new Set<string>();
  let part: "text" | "diff" | "cause" = "text";
  for (const line of dedent(body)) {
    const [, file, number] = FRAME.exec(line) ?? [];
    if (file) {
      const library = LIBRARY.test(file);
      if (part !== "cause") frames.push({ file, line: Number(number), library });
      else if (!library && !places.has(line)) text[text.length - 1] += ` at ${line}`;
      places.add(line);
    } else if (/^Caused by:?$/.test(line)) {
      part = "cause";
      text.push("Caused by");
    } else if (part !== "cause" && (line === "--- Expected" || (part === "diff" && /^[-+ @]/.test(line)))) {
      part = "diff";
      if (line !== "@@ @@" || diff.length > 2) diff.push(line);
    } else if (text.at(-1) === "Caused by") text[text.length - 1] += ` ${line}`;
    else if (line !== "" || (part === "text" && frames.length === 0)) text.push(line);
  }
  const [message = "", ...details] = text;
  return { message, details: dedent(details), frames, diff: diff.length > 0 ? diff : undefined };
}
