import { dedent } from "../helpers/dedent.ts";
import type { Failure, Frame } from "../types.ts";

const FRAME = /^# +((?:[A-Z]:)?[^:\s][^:]*):(\d+)(?::in [`'](.*)')?$/;
const PART = /^ *\d+(?:\.\d+)+\) /;
const NOISE =
  /^(?: *\(compared using (?:==|eql\?)\)|# ?|# -{18}|# {3}(?:Showing full backtrace|See docs for RSpec|RSpec::Configuration#).*| +rspec \S+| *\^+~*)$/;
const ERROR_CLASS = /^(?:Caused by: )?[A-Z][\w:]*:$/;
const LIBRARY = /\/(?:gems|lib\/ruby)\/|\bbin\/(?:rspec|bundle)$/;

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
  const source = lines.find((line) => line.startsWith("Failure/Error:"));
  const text: string[] = [];
  const frames: Frame[] = [];
  const diff: string[] = [];
  let part: "source" | "text" | "diff" | "cause" = "text";
  let diffIndent = 0;
  for (const line of lines) {
    const [, file, number, name] = FRAME.exec(line) ?? [];
    if (line === source) part = line === "Failure/Error:" ? "source" : "text";
    else if (part === "source" && line !== "") continue;
    else if (line === "# --- Caused by: ---") part = "cause";
    else if (file && part !== "cause") {
      const method = name?.startsWith("block ") || name?.startsWith("<") ? undefined : name;
      frames.push({ file, line: Number(number), name: method, library: LIBRARY.test(file) });
      part = "text";
    } else if (file) text.push(LIBRARY.test(file) ? "" : `  at ${file}:${number}`);
    else if (part === "diff") diff.push(line.slice(diffIndent));
    else if (line.trim() === "Diff:") [part, diffIndent] = ["diff", line.indexOf("D")];
    else if (NOISE.test(line)) continue;
    else if (part === "cause") text.push(line.replace(/^# (?=[A-Z][\w:]*:$)/, "Caused by: ").replace(/^# /, ""));
    else {
      part = "text";
      text.push(line);
    }
  }
  // The diff holds both values, and shows where they differ.
  const hasChange = source && diff.some((line) => /^[-+]/.test(line));
  const stated = joinErrorClasses(
    text.filter((line) => line.trim() && !(hasChange && /^ +(?:expected|got): /.test(line))),
  );
  const [message = source ?? "", ...details] = stated;
  return { message: message.trim(), details: dedent(details), frames, diff: diff.length > 0 ? diff : undefined };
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
