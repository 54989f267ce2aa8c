import type { Failure, Line } from "../types.ts";
import { createReader } from "./sanitizer.ts";

/** The sanitizers' reports among one test's lines, as failures of that test. `claim` is told of their lines. */
export function takeSanitizerReports(id: string, lines: Iterable<Line>, claim: (line: Line) => void): Failure[] {
  let previous: Line[] = [];
  const reader = createReader({ before: () => previous, claim });
  for (const line of lines) {
    if (reader.read(line)) claim(line);
    previous = [line];
  }
  return reader.finish().flatMap(({ failures = [] }) => failures.map((failure) => ({ ...failure, id })));
}
