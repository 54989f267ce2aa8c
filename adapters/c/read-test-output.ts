import type { Failure, Line } from "../types.ts";
import { createReader } from "./gtest.ts";

/** Reads what one of ctest's tests printed: GoogleTest's failures, and the lines that are not GoogleTest's. */
export function readTestOutput(lines: readonly Line[]): { failures: Failure[]; running?: string; rest: Line[] } {
  const rest = new Set(lines);
  const gtest = createReader({ claim: (line) => rest.delete(line) });
  for (const line of lines) if (gtest.read(line)) rest.delete(line);
  const [report] = gtest.finish();
  return { failures: report?.failures ?? [], running: report?.running, rest: [...rest] };
}
