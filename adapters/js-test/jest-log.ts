import { dedent, type Log } from "../kit/mod.ts";
import type { Failure, Frame } from "../types.ts";
import { withoutExcerpts } from "./error/excerpts.ts";
import { isDependency, isFrame, parseFrame } from "./error/frame.ts";

/**
 * Reads what Jest prints for one console call. Jest tells the file and not the test, so the log goes with the next
 * failure below the call, and says where it was written.
 */
export function readJestLog(method: string, body: string[], failuresFor: (frames: Frame[]) => Failure[]): Log {
  const printed = withoutExcerpts(body);
  const end = printed.findLastIndex((line) => line.trim() !== "") + 1;
  let start = end;
  while (start > 0 && isFrame(printed[start - 1])) start--;
  const frames = printed.slice(start, end).flatMap((line) => parseFrame(line) ?? []);
  const origin = frames.find((frame) => !isDependency(frame));
  return {
    file: origin?.file,
    line: origin?.line,
    lines: dedent(printed.slice(0, start)),
    warning: /^(?:warn|error|assert)$/.test(method),
    attributed: true,
    owner: () => nextBelow(failuresFor(frames), frames),
    label: ({ testFile }) => !origin ? "" : `${origin.file === testFile ? "line " : `${origin.file}:`}${origin.line}: `,
  };
}

/** A file's failures are in the order of its tests, so this is a binary search. */
function nextBelow(failures: readonly Failure[], frames: readonly Frame[]): Failure | undefined {
  const lineIn = (trace: readonly Frame[] = []) => trace.findLast(({ file }) => file === failures[0]?.testFile)?.line;
  const called = lineIn(frames) ?? 0;
  let low = 0;
  for (let high = failures.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if ((lineIn(failures[middle].frames) ?? Infinity) < called) low = middle + 1;
    else high = middle;
  }
  return failures[low];
}
