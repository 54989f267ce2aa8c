import { parseRubyFrame, rubyTestFile, splitHighlight, withoutBuiltIns } from "../../src/formats/traces/ruby.ts";
import { dedent } from "../kit/mod.ts";
import type { Cause, Failure, Frame } from "../types.ts";

const SHARED_EXAMPLE = /^Shared Example Group: .* called from (\S+):(\d+)$/;
const CAUSE = "# --- Caused by: ---";
const PART = /^ *\d+(?:\.\d+)+\) /;
const NOISE =
  /^(?: *\(compared using (?:==|eql\?)\)|# ?|# -{18}|# {3}(?:Showing full backtrace|See docs for RSpec|RSpec::Configuration#).*| +rspec \S+| +\^+~*)$/;
const ERROR_CLASS = /^[A-Z][\w:]*:$/;
const RAISED = /, got #<([A-Z]\w*(?:::\w+)*)/;
const COMPARED = /^ +(?:expected|got): /;
/** How an inspected value opens: with its class, a bracket or a quote. */
const KIND = /^(?:#<(?:struct )?\w+(?:::\w+)*|[[{"])/;

type Fault = Omit<Failure, "id">;

/** Reads the text under a failed example's name. With `aggregate_failures` it holds several faults. */
export function readRspecFailure(body: string[]): Fault[] {
  const parts: string[][] = [[]];
  for (const line of body) {
    if (PART.test(line)) parts.push([]);
    parts.at(-1)!.push(line.replace(PART, (label) => " ".repeat(label.length)));
  }
  const faults = parts.map((part) => readFault(dedent(part)));
  return faults.filter(({ message, details }) => faults.length === 1 || !/^Got \d+ /.test(message) || details?.length);
}

function readFault(lines: string[]): Fault {
  const causeAt = lines.indexOf(CAUSE);
  const causes = causeAt < 0 ? [] : readCauses(lines.splice(causeAt));
  const statement = takeStatement(lines);
  const raised = takeRaised(lines);
  const text: string[] = [];
  const frames: Frame[] = [];
  const callers: Frame[] = [];
  const diff: string[] = [];
  let diffIndent = -1;
  for (const line of withoutMarkedCopy(lines, statement)) {
    const frame = toFrame(line);
    const [, file, number] = SHARED_EXAMPLE.exec(line) ?? [];
    if (frame || file) diffIndent = -1;
    if (frame) frames.push(frame);
    else if (file) callers.push({ file, line: Number(number) });
    else if (diffIndent >= 0) diff.push(line.slice(diffIndent));
    else if (line.trim() === "Diff:") diffIndent = line.indexOf("D");
    else if (!NOISE.test(line)) text.push(line);
  }
  const hasDiff = diff.length > 0 && !repeatsValues(diff, text);
  // The diff holds both values and shows where they differ, but it may leave out their classes.
  const hasChange = hasDiff && statement.length > 0 && diff.some((line) => /^[-+]/.test(line)) && areOfOneKind(text);
  const stated = text.filter((line) => line.trim() && !(hasChange && COMPARED.test(line)));
  const [message = statement.join(" "), ...details] = joinErrorClasses(stated);
  return {
    message: message.trim(),
    details: dedent(details),
    statement: frames.some(({ library }) => !library) ? statement : undefined,
    causes: [...raised, ...causes],
    testFile: rubyTestFile(frames.concat(callers)),
    frames: withoutBuiltIns(frames).concat(callers),
    diff: hasDiff ? diff.filter(Boolean) : undefined,
  };
}

/** Removes the quoted statement, and returns it. One of several lines stands below its label. */
function takeStatement(lines: string[]): string[] {
  const start = lines.findIndex((line) => line.startsWith("Failure/Error:"));
  if (start < 0) return [];
  const source = lines.splice(start, 1)[0].slice("Failure/Error: ".length);
  if (source.startsWith("Unable to find ")) return [];
  return source ? [source] : lines.splice(start, Math.max(0, lines.indexOf("", start) - start));
}

/** Removes the backtrace that `raise_error` quotes, and returns it with the unexpected error's class. */
function takeRaised(lines: string[]): Cause[] {
  const start = lines.findIndex((line) => line.endsWith(" with backtrace:")) + 1;
  const errorClass = RAISED.exec(lines.slice(0, start).join("\n"))?.[1];
  if (!errorClass) return [];
  const frames: Frame[] = [];
  for (const line of lines.slice(start)) {
    const frame = line.startsWith(" ") && toFrame(line.trimStart());
    if (!frame) break;
    frames.push(frame);
  }
  lines.splice(start, frames.length);
  return [{ message: errorClass, frames: withoutBuiltIns(frames) }];
}

/** Ruby quotes the source in some errors' messages, and RSpec has quoted it already. */
function withoutMarkedCopy(lines: string[], statement: string[]): string[] {
  const { rest, statement: [marked] = [] } = splitHighlight(lines);
  return statement.some((line) => line.trim() === marked?.trim()) ? rest : lines;
}

/** Whether a diff is only the two values again, without the labels that say which one was expected. */
function repeatsValues(diff: string[], text: string[]): boolean {
  const [expected, got] = comparedValues(text);
  return diff.filter(Boolean).slice(1).join("\n") === `-${expected}\n+${got}`;
}

function areOfOneKind(text: string[]): boolean {
  return new Set(comparedValues(text).map((value) => KIND.exec(value)?.[0])).size <= 1;
}

function comparedValues(text: string[]): string[] {
  return text.filter((line) => COMPARED.test(line)).map((line) => line.replace(COMPARED, ""));
}

function readCauses(lines: string[]): Cause[] {
  const causes: { text: string[]; frames: Frame[] }[] = [];
  for (const line of lines) {
    const frame = toFrame(line);
    if (line === CAUSE) causes.push({ text: [], frames: [] });
    else if (frame) causes.at(-1)!.frames.push(frame);
    else if (!NOISE.test(line)) causes.at(-1)!.text.push(line.replace(/^# /, ""));
  }
  return causes.map(({ text, frames }) => {
    const [message = "", ...details] = joinErrorClasses(text);
    return { message, details, frames: withoutBuiltIns(frames) };
  });
}

function toFrame(text: string): Frame | undefined {
  return text.startsWith("# ") ? parseRubyFrame(text.slice(2).trimStart()) : undefined;
}

/** RSpec puts an error's class and its message on two lines. */
function joinErrorClasses(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    if (ERROR_CLASS.test(joined.at(-1) ?? "")) joined[joined.length - 1] += ` ${line.trim()}`;
    else joined.push(line);
  }
  return joined;
}
