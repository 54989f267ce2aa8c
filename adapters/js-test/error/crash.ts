import { originAt } from "./origin.ts";
import { type ErrorText, readError } from "./read-error.ts";

/** Finds the uncaught error with which Node ended a test file: a place, its source, a caret, the error, the version. */
export function findCrash(lines: readonly string[]): { start: number; end: number; error: ErrorText } | undefined {
  const end = lines.findLastIndex((line) => /^Node\.js v\d/.test(line));
  const start = lines.findLastIndex((_, index) => index < end && originAt(lines, index));
  if (start < 0) return;
  const error = readError(lines.slice(start + 3, end));
  const origin = originAt(lines, start)!;
  const traced = error.frames!.some((frame) => frame.file === origin.file && frame.line === origin.line);
  return { start, end: end + 1, error: traced ? error : { ...error, frames: [origin, ...error.frames!] } };
}
