import { dedent } from "../../kit/mod.ts";
import type { Failure, Frame, Place } from "../../types.ts";
import { indentOf } from "../indentation.ts";
import { splitDiff, statesValues } from "./diff.ts";
import { withoutExcerpts } from "./excerpts.ts";
import { isDependency, isFrame, parseFrame, withoutTwin } from "./frame.ts";
import { originAt } from "./origin.ts";
import { splitProperties, tellingProperties } from "./properties.ts";

export type ErrorText = Omit<Failure, "id">;

const CAUSE = /^\s*(?:Caused by:|\[cause\]:|Cause:$)/;
const CUT = /…|\{ Object \(|\[ Array\(/;
const COMPARISON =
  /^expected (?:[$\w]*[{[]|').{0,200}[}\]'] (to (?:(?:deeply |strictly )?equal|be|match object)) (?:[$\w]*[{[]|')/;
const MAX_CAUSES = 10;
/** Parts of a first line that are the same for every failed assertion. */
const BOILERPLATE =
  /^AssertionError(?: \[ERR_ASSERTION\])?: (?=\S)|^Error: (?=expect\()| \/\/ (?:Object\.is equality|deep equality|indexOf)$/g;
/** A test's first snapshot has the test's own name. */
const FIRST_SNAPSHOT = /^Snapshot name: `[^:]* 1`$/;
const HINT = new RegExp(
  "^(?:" + [
    "Add a timeout value to this test to increase the timeout",
    "If this is a long-running (?:test|hook), pass a timeout value",
    "This error was not caught from a test and caused the test runner to fail",
    "It most likely originated from a dangling promise",
  ].join("|") + ")",
);

/** Reads an error as JavaScript runtimes and test runners print it: message, diff, frames, properties and causes. */
export function readError(printed: readonly string[], depth = 0): ErrorText {
  const { place, lines } = takeOrigin(dedent(printed));
  const { text, frames, properties, cause } = takeApart(lines, depth < MAX_CAUSES);
  const { text: prose, legend, diff } = splitDiff(text);
  const [first = "", ...rest] = dedent(
    prose.filter((line) => line.trim() !== "" && !HINT.test(line) && !FIRST_SNAPSHOT.test(line)),
  );
  const message = first.trim().replace(BOILERPLATE, "");
  const details = withoutRestatedValues(message, joinLabels(withoutRequireStack(dedent(rest), frames)))
    .concat(tellingProperties(properties, text.join("\n")));
  if (legend) details.push(legend);
  const restated = diff || details[0]?.startsWith("Expected: ");
  const error = {
    ...place ?? placeIn(details),
    message: restated ? withoutCutValues(message) : message,
    details,
    diff,
    frames,
  };
  return cause ? withCause(error, cause, depth) : error;
}

/** Node puts a syntax error's place, its source and a caret before the message, and none of them in the trace. */
function takeOrigin(lines: string[]): { place?: Place; lines: string[] } {
  const place = originAt(lines, 0);
  return place && lines.slice(3, 5).some((line) => /^\w*Error\b/.test(line))
    ? { place, lines: lines.slice(3) }
    : { lines };
}

/** esbuild lists its errors under a heading. */
function placeIn([first = ""]: string[]): Place | undefined {
  const [, file, line] = /^(\S+):(\d+):\d+: ERROR: /.exec(first) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}

function takeApart(lines: string[], withCauses: boolean) {
  let properties = new Map<string, string[]>();
  let cause: string[] | undefined;
  const firstFrame = lines.findIndex(isFrame);
  const opening = lines.findIndex((line) => line.endsWith(" {") && isFrame(line));
  const causeAt = lines.findIndex((line, index) => index > Math.max(0, firstFrame) && CAUSE.test(line));
  let own = lines;
  if (opening >= 0 && (causeAt < 0 || opening < causeAt) && lines.at(-1)!.trim() === "}") {
    own = lines.slice(0, opening + 1);
    properties = splitProperties(dedent(lines.slice(opening + 1, -1)));
    if (withCauses) cause = properties.get("[cause]");
    if (cause) properties.delete("[cause]");
    for (const [key, value] of properties) properties.set(key, value.filter((line) => parseFrame(line) !== null));
  } else if (causeAt >= 0 && withCauses) {
    own = lines.slice(0, causeAt);
    cause = lines.slice(causeAt);
  }
  const text: string[] = [];
  const frames: Frame[] = [];
  function sort(part: string[]): void {
    const kept = withoutExcerpts(part);
    kept.forEach((line, index) => {
      const frame = parseFrame(line);
      if (frame) frames.push(frame);
      // SuperTest draws a rule between the caller's trace and its own.
      else if (frame === undefined && !(line.trim() === "----" && isFrame(kept[index + 1] ?? ""))) text.push(line);
    });
  }
  // What looks like a frame or an excerpt inside a diff is one of the compared lines.
  const diffStart = own.findIndex((line) => /^\+ (?:Received|actual -|expected -)/.test(line));
  const diffEnd = diffStart < 0 ? 0 : own.findLastIndex((line) => /^[-+]/.test(line)) + 1;
  sort(own.slice(0, Math.max(0, diffStart)));
  for (const line of own.slice(Math.max(0, diffStart), diffEnd)) text.push(line);
  sort(own.slice(diffEnd));
  return { text, frames: withoutTwin(frames), properties, cause };
}

/** Chai cuts the values in its message short, which is of no use where the lines below have them whole. */
function withoutCutValues(message: string): string {
  const verb = CUT.test(message) && !message.includes(": expected ") && COMPARISON.exec(message)?.[1];
  return verb ? `expected … ${verb} …` : message;
}

/** Node lists the files that led to a missing module, which the frames do too. */
function withoutRequireStack(details: string[], frames: readonly Frame[]): string[] {
  if (details[0] !== "Require stack:") return details;
  const traced = new Set(frames.map(({ file }) => `- ${file}`));
  const rest = details.slice(1).filter((line) => !traced.has(line) && !/^- .*node_modules/.test(line));
  return rest[0]?.startsWith("- ") ? [details[0], ...rest] : rest;
}

/** Vitest gives values of different types each a heading. */
function joinLabels(details: string[]): string[] {
  const received = details.findIndex((line) => line.trimEnd() === "+ Received:");
  if (details[0]?.trimEnd() !== "- Expected:" || received < 0) return details;
  const labelled = (label: string, [first = "", ...rest]: string[]) => [`${label}: ${first}`, ...rest];
  // What a promise should have been rejected with is a placeholder.
  if (details[2] === '  "message": "rejected promise",') return labelled("Received", details.slice(received + 1));
  return [...labelled("Expected", details.slice(1, received)), ...labelled("Received", details.slice(received + 1))];
}

function withoutRestatedValues(message: string, details: string[]): string[] {
  const values = details.map((line) => /^(?:Expected|Received): (.*)$/.exec(line)?.[1]);
  // Where nothing was thrown, Vitest compares two placeholders.
  const placeholders = message.endsWith(" to throw an error") && values.join() === "null,undefined";
  return placeholders || (values.length === 2 && statesValues(message, values)) ? [] : details;
}

/** Adds a cause's message to the details, and its frames, up to where the two traces meet, to the frames. */
function withCause(error: ErrorText, [head, ...body]: string[], depth: number): ErrorText {
  const label = CAUSE.exec(head)![0].trim();
  const start = head.slice(indentOf(head) + label.length).trim();
  const cause = readError(start ? [start, ...body] : body, depth + 1);
  const { frames = [], details = [] } = error;
  // Jest wraps what is not an Error in one that has the same message and no frame of the project.
  if (cause.message === error.message) return { ...error, frames: cause.frames!.concat(frames) };
  const known = new Set(frames.map(({ file, line }) => `${file}:${line}`));
  const thrown = frames.find((frame) => !isDependency(frame));
  const inner = cause.frames!.filter(({ file, line, name }, index) =>
    !known.has(`${file}:${line}`) && !(index > 0 && name && name === thrown?.name && file === thrown.file)
  );
  return {
    ...error,
    file: thrown?.file,
    line: thrown?.line,
    details: details.concat(`${label} ${cause.message}`, cause.details!, error.diff ? cause.diff ?? [] : []),
    diff: error.diff ?? cause.diff,
    frames: inner.concat(frames),
  };
}
