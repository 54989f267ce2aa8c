import {
  readSanitizerTrace,
  SANITIZER_ERROR,
  SANITIZER_FENCE,
  sanitizerBody,
} from "../../src/formats/traces/sanitizer.ts";
import { claimBefore, type Rule, testRunner } from "../kit/mod.ts";
import type { Failure } from "../types.ts";

const REPORT: Rule<undefined> = {
  on: SANITIZER_ERROR,
  wakes: true,
  then([first], { host, run, block, end }) {
    claimBefore(host, SANITIZER_FENCE);
    block((lines) => run.failures.push(...findSanitizerReports("", [first, ...lines]).failures), sanitizerBody());
    end({});
  },
};

export const { createReader } = testRunner({ tool: "sanitizer", rules: [REPORT], after: [REPORT] });

/** The reports among one test's lines, as failures of that test, and the indexes of the other lines. */
export function findSanitizerReports(id: string, lines: readonly string[]): { failures: Failure[]; rest: number[] } {
  const failures: Failure[] = [];
  const rest: number[] = [];
  for (let index = 0; index < lines.length;) {
    const found = readSanitizerTrace(lines, index);
    if (!found) rest.push(index++);
    else {
      const { frames: [place], ...trace } = found.trace;
      failures.push({ id, file: place?.file, line: place?.line, ...trace });
      index = found.end;
    }
  }
  return { failures, rest };
}
