// Where a run of pytest begins. Under `-q`, or behind `tail` or `grep`, that can be in any of its parts.
import { linesBefore } from "../kit/mod.ts";
import type { Host, Line } from "../types.ts";
import { Crashes } from "./pytest-crash.ts";
import { CAPTURED, titleOf } from "./pytest-failures.ts";
import { Header, KNOWN_SECTION, Progress, readTotals, SESSION_START } from "./pytest-progress.ts";
import { ERROR_TEXT, FRAME_RULE, PLACE } from "./pytest-traceback.ts";
import { DOCS_LINK, Warnings } from "./pytest-warnings.ts";

/** A part of a run. `shown` is one that the user asked for, and that stays as it is. */
export type Section = "progress" | "failures" | "passes" | "warnings" | "summary" | "coverage" | "shown";

/** pytest fills the terminal's width, which tells its headings and gauges from those of other programs. */
const MIN_WIDTH = 60;
const LOOK_BACK = 1000;
export const SUMMARY_LINE =
  /^(?:(?:PASSED|FAILED|ERROR|XFAIL|XPASS) [^\s:]+\.py(?:::|$| - )|SKIPPED \[\d+\] [^\s:]+\.py:)/;
const VERBOSE_LINE = /^[^\s:]+\.py::\S.* (?:PASSED|FAILED|ERROR)$/;
const MARKS = /^(?:\S+\.py )?[.FEsxX]*$/;

/** Whether a line shows that pytest is running. */
export function opensRun(text: string, host: Host): boolean {
  if (SESSION_START.test(text) || text === "bringing up nodes..." || text.startsWith("INTERNALERROR> ")) return true;
  const named = host.args !== undefined;
  if (KNOWN_SECTION.test(text) || Progress.opens(text)) return named || text.length >= MIN_WIDTH;
  // Other runners end in a bare `3 passed in 0.1s` too, but not with pytest's two decimals.
  if (readTotals(text)) return named || text.startsWith("=") || /\.\d\ds\b/.test(text);
  if (DOCS_LINK.test(text)) return true;
  // Without a filter such a line is a program's quotation, or follows a banner.
  if (SUMMARY_LINE.test(text) || VERBOSE_LINE.test(text)) return Boolean(host.partial);
  return named && Crashes.find(text) >= 0;
}

/** The earlier lines that belong to the run which `text` has shown, and the section in which they stand. */
export function findFragment(text: string, host: Host): { section: Section; lines: Line[] } {
  const [previous] = host.before();
  const isNested = Boolean(host.partial && previous && CAPTURED.test(previous.text));
  if (SESSION_START.test(text) && !isNested) return { section: "progress", lines: [] };
  const earlier = linesBefore(host, LOOK_BACK);
  const texts = earlier.map((line) => line.text);
  const from = (section: Section, start: number) => ({ section, lines: earlier.slice(start) });
  const whileBefore = (fits: (line: string) => boolean) => texts.findLastIndex((line) => !fits(line)) + 1;

  const body = findBody(texts, host);
  if (isNested) return from(body?.section ?? "failures", body?.start ?? texts.length - 1);
  if (DOCS_LINK.test(text)) return from("warnings", whileBefore(Warnings.holds));
  const isSummary = SUMMARY_LINE.test(text);
  const summary = whileBefore((line) => SUMMARY_LINE.test(line));
  if (isSummary || summary < texts.length) return from("summary", summary);
  if (body && (KNOWN_SECTION.test(text) || readTotals(text))) return from(body.section, body.start);
  const isProgress = (line: string) =>
    MARKS.test(line) || VERBOSE_LINE.test(line) || new Header(host.partial).read(line);
  return from("progress", whileBefore(isProgress));
}

/** The first line of a failure, or of a passing test's output, whose section's heading a filter has removed. */
function findBody(texts: readonly string[], host: Host): { section: Section; start: number } | undefined {
  if (!host.partial) return;
  const heading = texts.findIndex((line) => line.length >= MIN_WIDTH && titleOf(line));
  const error = texts.findIndex((line) => line.length > 1 && ERROR_TEXT.test(line));
  if (error < 0 || (heading >= 0 && heading < error)) {
    if (heading < 0) return;
    const passed = error < 0 && CAPTURED.test(texts[heading + 1] ?? "");
    return passed || error >= 0 ? { section: passed ? "passes" : "failures", start: heading } : undefined;
  }
  let start = texts.findIndex((line) =>
    ERROR_TEXT.test(line) || line.startsWith(">   ") || FRAME_RULE.test(line) || PLACE.exec(line)?.[1].endsWith(".py")
  );
  // pytest indents even the blank lines of source, so this stops at a file that was shown before.
  while (texts[start - 1]?.startsWith("    ")) start--;
  return { section: "failures", start };
}
