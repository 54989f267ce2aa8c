import { plural } from "../text/plural.ts";
import type { Report } from "./types.ts";

/** A run that took longer states its duration. */
const LONG_SECONDS = 30;
const GOOD_WORD = /\b(?:pass|ok\b|succe|clean|no )/i;
const BAD_COUNT = /^(?:fail|error|cancel|timed|crash|unexpected)/;

/** A report's totals in one phrase. `passed` says that the tool is known to have ended with status 0. */
export function headline(report: Report, passed = false): string {
  if (report.summary) return report.summary;
  const { counts = report.seen, verdict, unfinished, seconds = 0, failures = [], diagnostics = [] } = report;
  const parts = Object.entries(counts ?? {}).filter(([, count]) => count > 0).map(([word, count]) =>
    `${count} ${count === 1 ? word.replace(/(?<=^(?:error|failure|warning|test|problem))s$/, "") : word}`
  );
  if (failures.length > 0 && !hasBadCount(report)) parts.unshift(plural(failures.length, "failure"));
  for (const severity of parts.length > 0 ? [] : ["error", "warning", "note"]) {
    const count = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    if (count > 0) parts.push(plural(count, severity));
  }
  // A verdict such as "2 errors during collection" has said the totals.
  if (verdict) parts.splice(0, verdict.includes(` ${parts.join(", ")} `) ? parts.length : 0, verdict);
  if (unfinished) parts.unshift(report.partial ? "seen in part" : "cut short");
  const isGreen = passed && !verdict && !unfinished && !hasBadCount(report) && !explainsFailure(report);
  if (isGreen && parts.length > 0 && !parts.some((part) => GOOD_WORD.test(part))) parts.unshift("ok");
  const text = parts.join(", ") || (counts ? "0 tests" : "no findings");
  return seconds >= LONG_SECONDS ? `${text} in ${Math.round(seconds)}s` : text;
}

/** The totals of a run that goes on. */
export function headlineSoFar(report: Report): string {
  const totals = headline({ ...report, unfinished: false, verdict: undefined });
  return /^(?:0 tests|no findings)$/.test(totals) ? "still running" : `so far ${totals}`;
}

/** Whether the totals count a test that did not pass. */
export function hasBadCount({ seen = {}, counts = seen }: Report): boolean {
  return Object.entries(counts).some(([word, count]) => count > 0 && BAD_COUNT.test(word));
}

/** Whether a report gives a reason for a failing exit status. */
export function explainsFailure(report: Report): boolean {
  return Boolean(report.failures?.length || report.diagnostics?.some(({ severity }) => severity === "error"));
}

/**
 * Whether the tool counts as many tests as there are failures. Failures that share a name are then namesakes, and not
 * several checks of one test.
 */
export function hasOneFailureEach({ counts = {}, failures = [] }: Report): boolean {
  const failed = Object.entries(counts).find(([word]) => /^fail(?:ed|ing|ures?)?$/.test(word))?.[1] ?? 0;
  return failed >= failures.filter(({ id }) => id !== "").length - (counts.errors ?? counts.error ?? 0);
}

/** Adds up counts, word by word. */
export function sumCounts(...all: (Record<string, number> | undefined)[]): Record<string, number> | undefined {
  let total: Record<string, number> | undefined;
  for (const [word, count] of all.flatMap((counts) => Object.entries(counts ?? {}))) {
    total ??= {};
    total[word] = (total[word] ?? 0) + count;
  }
  return total;
}
