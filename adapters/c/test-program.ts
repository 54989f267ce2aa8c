import { formatPlace } from "../../src/report/places.ts";
import { dedent } from "../kit/mod.ts";
import type { Diagnostic, Failure, Line, Report } from "../types.ts";
import * as catch2 from "./catch2.ts";
import * as doctest from "./doctest.ts";
import * as gtest from "./gtest.ts";
import { findSanitizerReports } from "./sanitizer.ts";

const UNITY_RESULT = /^(\S.{0,500}?):(\d+):(\w+(?:\(.{0,200}\))?):(PASS$|IGNORE|FAIL)(?::? (.*))?$/;
const UNITY_TOTALS = /^\d+ Tests \d+ Failures \d+ Ignored ?$/;

interface ProgramOutput {
  failures: Failure[];
  /** Why tests were skipped, and what else the framework remarked. */
  notes: Diagnostic[];
  running?: string;
  rest: Line[];
}

/** Divides a test program's lines into failures (GoogleTest, Catch2, doctest, Unity, sanitizers) and the rest. */
export function readProgram(lines: readonly Line[]): ProgramOutput {
  const unclaimed = new Set(lines);
  const claim = (line: Line) => void unclaimed.delete(line);
  const reports: Report[] = [];
  const report = (report: Report) => void reports.push(report);
  for (const { createReader } of [gtest, catch2, doctest]) {
    const offered = [...unclaimed];
    let at = 0;
    const before = function* (): Iterable<Line> {
      for (let index = at - 1; unclaimed.has(offered[index]); index--) yield offered[index];
    };
    const reader = createReader({
      args: undefined,
      mentions: () => false,
      before,
      replace: () => false,
      claim,
      report,
    });
    for (; at < offered.length; at++) if (reader.read(offered[at])) claim(offered[at]);
    reader.finish();
  }
  const checks = takeUnityResults([...unclaimed], claim);
  const others = [...unclaimed];
  const sanitized = findSanitizerReports("", others.map(({ text }) => text));
  return {
    failures: [...reports.flatMap(({ failures = [] }) => failures), ...checks, ...sanitized.failures],
    notes: reports.flatMap(({ diagnostics = [] }) => diagnostics),
    running: reports.at(-1)?.running,
    rest: sanitized.rest.map((index) => others[index]),
  };
}

/** The failures of a program that a build system ran as one test. `hasExited` is false for a signal or a timeout. */
export function programFailures(name: string, status: string, hasExited: boolean, lines: readonly Line[]): Failure[] {
  const { failures, notes, running, rest } = readProgram(lines);
  const remarks = notes.flatMap((note) => [
    note.file ? `${formatPlace(note)}: ${note.message}` : note.message,
    ...note.details ?? [],
  ]);
  const output = [...dedent(rest.map(({ text }) => text)), ...remarks];
  if (failures.length === 0 || running || !hasExited) {
    const details = running && running !== name ? [`in ${running}`] : undefined;
    return [...failures, { id: name, message: status, details, output }];
  }
  failures[0].output = [...failures[0].output ?? [], ...output];
  // doctest indents the name of a scenario.
  const bare = name.trimStart();
  const namesProgram = (id: string) => id.startsWith(bare) && !/^\w/.test(id.slice(bare.length));
  return failures.map(({ id, ...failure }) => ({ id: namesProgram(id) ? id : `${name} ${id}`.trim(), ...failure }));
}

function takeUnityResults(lines: readonly Line[], take: (line: Line) => void): Failure[] {
  const failures: Failure[] = [];
  lines.forEach((line, index) => {
    if (UNITY_TOTALS.test(line.text) && lines[index - 1]?.text === "-".repeat(23)) {
      const verdict = /^(?:OK|FAIL)$/.test(lines[index + 1]?.text ?? "") ? 2 : 1;
      lines.slice(index - 1, index + verdict).forEach(take);
    }
    const [, file, number, id, outcome, message = "FAIL"] = UNITY_RESULT.exec(line.text) ?? [];
    if (outcome) take(line);
    if (outcome === "FAIL") failures.push({ id, file, line: Number(number), message });
  });
  return failures;
}
