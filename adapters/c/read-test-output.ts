import type { Failure, Line } from "../types.ts";
import { createReader } from "./gtest.ts";
import { takeSanitizerReports } from "./take-sanitizer-reports.ts";
import { takeUnityResults } from "./take-unity-results.ts";

/** Reads what one of ctest's tests printed: the failures by GoogleTest, Unity and the sanitizers, and the other lines. */
export function readTestOutput(lines: readonly Line[]): { failures: Failure[]; running?: string; rest: Line[] } {
  const rest = new Set(lines);
  const gtest = createReader({ claim: (line) => rest.delete(line) });
  for (const line of lines) if (gtest.read(line)) rest.delete(line);
  const [report] = gtest.finish();
  const checks = takeUnityResults([...rest], (line) => rest.delete(line));
  const reports = takeSanitizerReports("", [...rest], (line) => rest.delete(line));
  return { failures: [...report?.failures ?? [], ...checks, ...reports], running: report?.running, rest: [...rest] };
}
