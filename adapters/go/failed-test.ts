import type { Failure } from "../types.ts";
import { asOutput, hasAssertion, parseTestLog } from "./test-log.ts";

export interface FailedTest {
  name: string;
  /** The column of its `--- FAIL` line. */
  indent: number;
  lines: string[];
  failedChild?: FailedTest;
  race?: Omit<Failure, "id">;
}

/** A test that failed only through a subtest is no failure of its own, and hands its lines down. */
export function toFailures({ name, lines, failedChild, race }: FailedTest): Failure[] {
  if (race && !(failedChild && !race.file)) return [{ id: name, ...race, output: asOutput(lines) }];
  if (!failedChild || hasAssertion(lines)) return parseTestLog(lines).map((failure) => ({ id: name, ...failure }));
  failedChild.lines = [...asOutput(lines), ...failedChild.lines];
  return [];
}
