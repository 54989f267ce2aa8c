import { type HandBack, type Reading, type Rule, testRunner } from "../kit/mod.ts";
import type { Line } from "../types.ts";
import { programFailures } from "./test-program.ts";

/** A test script, or one of its TAP results. */
const RESULT = /^(PASS|SKIP|XFAIL|FAIL|XPASS|ERROR): (\S+)(?: (\d+\b.*|- .*))?$/;
const SUMMARY = /^Testsuite summary(?: for |$)/;
const RULER = /^={4,}$/;
const LOG_HEADING = /^(?:SKIP|XFAIL|FAIL|XPASS|ERROR): (\S+)$/;
const LOG_END = /^(?:SKIP|XFAIL|FAIL|XPASS|ERROR) (\S+) \((exit status: \d+)\)$/;
const LOG_NOISE =
  /^(?:$|={4,}$|# [A-Z]+: +\d+$|\.\. contents:: |System information \(uname -a\): |Distribution information \(|(?:PRETTY_NAME|NAME|VERSION\w*|ID\w*)=)/;
const WORDS: Record<string, string> = {
  PASS: "passed",
  SKIP: "skipped",
  XFAIL: "expected failures",
  FAIL: "failed",
  XPASS: "unexpected passes",
  ERROR: "errors",
};

interface State {
  failed: { id: string; message: string }[];
  /** What each script printed, by its name without the extension, where `VERBOSE=1` shows the log. */
  logs: Map<string, { status?: string; lines: Line[] }>;
}

const CLOSING: Rule<State>[] = [
  {
    on: /^# (TOTAL|PASS|SKIP|XFAIL|FAIL|XPASS|ERROR): +(\d+)$/,
    wakes: true,
    when: ([, label], { run, host }) => run.started || label === "TOTAL" || Boolean(host.partial),
    then: ([, label, count], { run, end }) => end({ ...run.counts, ...WORDS[label] && { [WORDS[label]]: +count } }),
  },
  { on: RULER },
  { on: /^See \S*test-suite\.log/, keeps: true },
  {
    on:
      /^Please report to \S+$|^Some test\(s\) failed\. {2}Please report this to |^together with the \S+ file \(gzipped\) |^information\. {2}Thanks\.$/,
  },
];

/** Reads automake's test harness. Any script may print `PASS: name`, so nothing is claimed before the summary. */
export const { createReader } = testRunner<State>({
  tool: "make_check",
  state: () => ({ failed: [], logs: new Map() }),
  rules: [
    {
      on: RESULT,
      wakes: true,
      tentative: true,
      then([, outcome, id, detail], { state }) {
        if (/^(?:FAIL|XPASS|ERROR)/.test(outcome)) {
          state.failed.push({ id, message: detail ? `${outcome} ${detail}` : outcome });
        }
      },
    },
    { on: SUMMARY, wakes: true, interrupts: true, then() {} },
    {
      on: /^ {3}\S.*: \S*test-suite\.log$/,
      then: (_, reading) => reading.block((lines, handBack) => readLog(lines, handBack, reading)),
    },
    ...CLOSING,
  ],
  after: CLOSING,
  close({ run, state: { failed, logs } }) {
    run.failures = failed.flatMap(({ id, message }) => {
      const name = logs.has(id) ? id : id.replace(/\.\w+$/, "");
      const { status, lines = [] } = logs.get(name) ?? {};
      logs.delete(name);
      return programFailures(id, status ? `${message} (${status})` : message, true, lines);
    });
  },
});

/** Reads `test-suite.log`, which has a section for each script that did not pass. */
function readLog(lines: string[], handBack: HandBack, { state, line }: Reading<State>): void {
  const failed = new Set(state.failed.flatMap(({ id }) => [id, id.replace(/\.\w+$/, "")]));
  let log: { status?: string; lines: Line[] } | undefined;
  lines.forEach((text, index) => {
    const name = RULER.test(lines[index + 1] ?? "") && LOG_HEADING.exec(text)?.[1];
    const status = LOG_END.exec(text)?.[2];
    if (name) {
      log = failed.has(name) ? { lines: [] } : undefined;
      if (log) state.logs.set(name, log);
    } else if (status) Object.assign(log ?? {}, { status });
    else if (log && !RULER.test(text)) log.lines.push({ ...line, text });
    else if (!LOG_NOISE.test(text)) handBack(index, index + 1);
  });
}
