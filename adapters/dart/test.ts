// `dart test` and `flutter test`, with the expanded, compact and failures-only reporters.
import { readDartError } from "../../src/formats/traces/dart.ts";
import { BLANK, claimBefore, linesBefore, type Reading, testRunner } from "../kit/mod.ts";

const PROGRESS = /^(?:(\d{2,}):(\d\d) )?\+(\d+)(?: ~(\d+))?(?: -(\d+))?: (\S.*)$/;
const VERDICT = /^(?:All tests passed!|Some tests failed\.|All tests skipped\.)$/;
const TEST = /^(?:loading (\S+\.dart)$|(\S+\.dart): )?(.*)$/;
const ADVICE =
  /^(?:Consider enabling the flag chain-stack-traces .*|For example, 'dart test --chain-stack-traces'\.|To run this test again: .*)$/;

export const { createReader } = testRunner({
  tool: "dart_test",
  rules: [
    { on: PROGRESS, wakes: true, when: isProgress, then: readProgress },
    { on: /^ {2}Skip: / },
    { on: /^No tests ran\.$/, then: ([verdict], { end }) => end(verdict) },
    { on: ADVICE },
    BLANK,
  ],
  after: [
    {
      on: /^Failing tests:$/,
      when: (_, { run }) => run.failures.length >= (run.counts?.failed ?? 0),
      then: (_, { block }) => block(() => {}, (text) => /^ {2}(?:\S+: |\.\.\. and )/.test(text)),
    },
    { on: ADVICE },
    BLANK,
  ],
});

/** The failures-only reporter states no time. */
function isProgress([, minutes, , , , , text]: string[], { run }: Reading<undefined>): boolean {
  return Boolean(minutes) || run.started || text.endsWith(" [E]") || VERDICT.test(text);
}

/** Each line has the counts so far, and names the test that runs, or the one that has just failed. */
function readProgress(
  [, minutes, seconds, passed, skipped, failed, padded]: string[],
  reading: Reading<undefined>,
): void {
  const { run, end } = reading;
  const text = padded.trimEnd();
  // Behind a filter, earlier progress has gone by unnoticed.
  if (run.running === undefined) claimBefore(reading.host, PROGRESS);
  run.seen.passed = Number(passed);
  run.seen.skipped = Number(skipped ?? 0);
  run.seen.failed = Number(failed ?? 0);
  if (text.endsWith(" [E]")) readFailure(text.slice(0, -" [E]".length), reading);
  else if (!VERDICT.test(text)) run.running = text;
  else {
    run.seconds = minutes ? Number(minutes) * 60 + Number(seconds) : undefined;
    end(run.seen);
  }
}

function readFailure(title: string, { host, run, block }: Reading<undefined>): void {
  const prints = run.running === title ? linesBefore(host) : [];
  for (const line of prints) host.claim(line);
  const [, loaded, named, id] = TEST.exec(title)!;
  block((body) => {
    const error = readDartError(body);
    const testFile = loaded ?? named ?? error.frames.findLast((frame) => frame.file.endsWith("_test.dart"))?.file;
    run.failures.push({ id, ...error, testFile, output: prints.map(({ text }) => text) });
  }, (text) => text.startsWith("  "));
}
