import { parseRubyFrame, rubyTestFile } from "../../src/formats/traces/ruby.ts";
import { dedent } from "../kit/mod.ts";
import type { Cause, Failure, Frame } from "../types.ts";

const SHARED_EXAMPLE = /^Shared Example Group: .* called from (\S+):(\d+)$/;
const CAUSE = "# --- Caused by: ---";
const PART = /^ *\d+(?:\.\d+)+\) /;
const NOISE =
  /^(?: *\(compared using (?:==|eql\?)\)|# ?|# -{18}|# {3}(?:Showing full backtrace|See docs for RSpec|RSpec::Configuration#).*| +rspec \S+| +\^+~*)$/;
const ERROR_CLASS = /^[A-Z][\w:]*:$/;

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
  const text: string[] = [];
  const frames: Frame[] = [];
  const callers: Frame[] = [];
  const diff: string[] = [];
  let diffIndent = -1;
  for (const line of lines) {
    const frame = toFrame(line);
    const [, file, number] = SHARED_EXAMPLE.exec(line) ?? [];
    if (frame || file) diffIndent = -1;
    if (frame) frames.push(frame);
    else if (file) callers.push({ file, line: Number(number) });
    else if (diffIndent >= 0) diff.push(line.slice(diffIndent));
    else if (line.trim() === "Diff:") diffIndent = line.indexOf("D");
    else if (!NOISE.test(line)) text.push(line);
  }
  // The diff holds both values, and shows where they differ.
  const hasChange = statement.length > 0 && diff.some((line) => /^[-+]/.test(line));
  const stated = text.filter((line) => line.trim() && !(hasChange && /^ +(?:expected|got): /.test(line)));
  const [message = statement.join(" "), ...details] = joinErrorClasses(stated);
  return {
    message: message.trim(),
    details: dedent(details),
    statement: frames.some(({ library }) => !library) ? statement : undefined,
    causes,
    testFile: rubyTestFile(frames.concat(callers)),
    frames: frames.concat(callers),
    diff: diff.length > 0 ? diff.filter(Boolean) : undefined,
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
    return { message, details, frames };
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
