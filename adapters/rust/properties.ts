// What proptest and quickcheck print. They catch a panic for each input that fails, and end with one of their own.
import { PANIC, parseRustPanic, takeBacktrace } from "../../src/formats/traces/rust.ts";
import type { Trace } from "../../src/formats/traces/trace.ts";

const INPUT = "minimal failing input: ";
const QUICKCHECK = /^\[quickcheck\] TEST FAILED/;
/** `prop_assert!` does not panic. It adds its place to the reason. */
const ASSERTED_AT = / at (\S+\.rs):(\d+)\.$/;
const STATISTICS = /^\t(?:successes: \d+|(?:local|global) rejects: 0)$/;
const COMPARED = /^ *(?:left|right): /;
const SEED_ADVICE = /^proptest: If this test was run on a CI system, /;

/**
 * Places a property's failure where its smallest input failed, and takes the panics of the other inputs out of
 * `earlier`, which is what the test wrote before `verdict`. Gives nothing for any other panic.
 */
export function readProperty(verdict: Trace, earlier: string[]): { trace: Trace; earlier: string[] } | undefined {
  const lines = [verdict.message, ...verdict.details ?? []];
  const input = lines.findIndex((text) => text.startsWith(INPUT));
  if (input < 1 && !QUICKCHECK.test(verdict.message)) return undefined;
  const reason = input < 0 ? lines : lines.slice(0, input);
  const shrunk = input < 0 ? [] : foldDebug(lines.slice(input).filter((text) => !STATISTICS.test(text)));

  // Shrinking ends on the last input that failed.
  const last = earlier.findLastIndex((text) => PANIC.test(text));
  const tried = last < 0 ? undefined : parseRustPanic(earlier.slice(last));
  const [, file, line] = ASSERTED_AT.exec(reason.at(-1)!) ?? [];
  const cause = !file && tried && reason.some((text) => text.includes(tried.message)) ? tried : undefined;
  const frames = file ? [{ file, line: Number(line) }] : (cause ?? verdict).frames;
  // proptest's full stop would read as a part of the right value, and so as a difference.
  const details = reason.slice(1).map((text) =>
    cause && COMPARED.test(text) && text.endsWith(".") && cause.details?.includes(text.slice(0, -1))
      ? text.slice(0, -1)
      : text
  );
  return {
    trace: { ...verdict, details: [...details, ...shrunk], frames },
    earlier: withoutTries(takeBacktrace(earlier).rest, cause && { heading: earlier[last], message: cause.message }),
  };
}

/** Takes out the panics that repeat the heading and the message of an earlier one, or of the one that is `shown`. */
function withoutTries(lines: string[], shown?: { heading: string; message: string }): string[] {
  const known = new Set(shown && [`${shown.heading}\n${shown.message}`]);
  const rest: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index];
    const panic = PANIC.test(text) ? `${text}\n${lines[index + 1]?.trim()}` : undefined;
    if (panic && known.has(panic)) {
      for (index++; COMPARED.test(lines[index + 1] ?? "");) index++;
    } else if (text !== "" && !SEED_ADVICE.test(text)) rest.push(text);
    if (panic) known.add(panic);
  }
  return rest;
}

/** Writes values as `{:?}` does, where `{:#?}` gave each number and bracket a line. */
function foldDebug(lines: string[]): string[] {
  const folded: string[] = [];
  for (const text of lines) {
    const before = folded.at(-1) ?? "";
    const inner = text.trimStart();
    if (/^[)\]}]/.test(inner) && before.endsWith(",")) {
      folded[folded.length - 1] = before.slice(0, -1) + (inner.startsWith("}") ? " " : "") + inner;
    } else if (text.startsWith("    ") && /[([{,]/.test(before.slice(-1))) {
      folded[folded.length - 1] += (/[([]/.test(before.slice(-1)) ? "" : " ") + inner;
    } else folded.push(text);
  }
  return folded;
}
