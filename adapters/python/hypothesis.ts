// What Hypothesis adds to a failure: the example that failed, an explanation, and a group around distinct failures.
import type { Raised } from "../../src/formats/traces/python.ts";
import { formatPlace } from "../../src/report/places.ts";
import type { Frame } from "../types.ts";

const GROUP = /^[\w.]*ExceptionGroup: Hypothesis found (\d+) distinct failures\b/;
const FIRST_MEMBER = /^1(?:, \d+)*: /;
const EXAMPLE = /^ *(?:Falsifying|Failing) (?:explicit )?(?:example|test case): /;
const SELF = /^self=<.*>,$/;
const ANY_VALUE = /, {2}# (or any other generated value)$/;
const REMARK = /^# The test .* when commented parts were varied together\.$/;
const COMMENT = /(?:^| {2})# /;
const SUSPECTS = / always and only run by failing (?:examples|test cases):$/;
const SUSPECT = /^\S.*\.py:\d+$/;
const MORE_SUSPECTS = /^\(and \d+ more with settings\.verbosity >= verbose\)$/;
const DEFINITION = /^ *(?:@|(?:async )?def )/;

/** The chain of each failure that one test met. Undefined for any other error, and for a group that is not whole. */
export function distinctFailures({ text, members }: Raised): Raised[][] | undefined {
  const isWhole = members?.length === Number(GROUP.exec(text[0] ?? "")?.[1]);
  // Any other line between the heading and the members would go with the group.
  return isWhole && FIRST_MEMBER.test(text[1]) ? members : undefined;
}

/** Takes Hypothesis's notes off an exception's message, and its wrapper off the frames. */
export function splitExample(raised: Raised): [raised: Raised, example: string[]] {
  const { text, frames, members } = raised;
  const start = text.findIndex((line) => EXAMPLE.test(line));
  // In a group's text, each example belongs to the member above it.
  if (start < 1 || members) return [raised, []];
  const notes = text.slice(start).map((line) => line.trim()).filter((line) => !SELF.test(line));
  // A state machine's example is a list of steps instead of one call.
  const end = notes[0].endsWith("(") ? notes.indexOf(")") + 1 : 0;
  return [
    { text: text.slice(0, start), frames: withoutWrapper(frames) },
    [...joinCall(notes.slice(0, end)), ...shortenExplanation(notes.slice(end), frames)],
  ];
}

/** The wrapper is a frame at the test's `def` or decorator, where Python may find no statement. */
function withoutWrapper(frames: Frame[]): Frame[] {
  const [first, ...inner] = frames;
  if (inner.length === 0) return frames;
  const source = first.statement?.find((line) => line.trim() !== "");
  const isWrapper = source ? DEFINITION.test(source) : inner.some(({ file }) => file === first.file);
  return isWrapper ? inner : frames;
}

/** Puts a call on one line. A `#` comment there would seem to swallow the arguments after it. */
function joinCall(lines: string[]): string[] {
  const parts = lines.filter((line) => !REMARK.test(line)).map((line) => line.replace(ANY_VALUE, " /* $1 */,"));
  if (parts.length === 0 || parts.some((line) => COMMENT.test(line))) return lines;
  return [parts.join(" ").replace("( ", "(").replace(/,? \)$/, ")"), ...lines.filter((line) => REMARK.test(line))];
}

/** Puts the lines that Hypothesis suspects on one line, or leaves them out where the trace has them all. */
function shortenExplanation(notes: string[], frames: readonly Frame[]): string[] {
  const start = notes.indexOf("Explanation:");
  if (start < 0 || !SUSPECTS.test(notes[start + 1] ?? "")) return notes;
  let end = start + 2;
  while (SUSPECT.test(notes[end] ?? "") || MORE_SUSPECTS.test(notes[end] ?? "")) end++;
  const suspects = notes.slice(start + 2, end);
  const isInTrace = (suspect: string) =>
    frames.map(formatPlace).some((place) => suspect === place || suspect.endsWith(`/${place}`));
  const joined = suspects.every(isInTrace) ? [] : [[notes[start + 1], ...suspects].join(" ")];
  return notes.toSpliced(start, end - start, ...joined);
}
