import { parseStacks } from "../../src/formats/traces/go.ts";
import type { Failure } from "../types.ts";
import { condenseGomega } from "./gomega.ts";
import { asOutput } from "./test-log.ts";

const STATE = String.raw`\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\]`;
const TIME = String.raw` @ \d\d/\d\d/\d\d [\d:.]+`;

/** The first line of the report on a spec, or on a node such as `BeforeSuite`, that did not pass. */
export const FAILED_SPEC = new RegExp(String.raw`^(?:[•+]|\[\w+\]) ${STATE}.* \[[\d.]+ seconds\]$`);
export const LOCATION = /^(?: {2}\[[^\]]+\] )?(\S.*\.go):(\d+)$/;

const MESSAGE = new RegExp(`^${STATE} (.*)$`);
const PLACE = new RegExp(String.raw`^In \[(.+?)\] at: (.+):(\d+)${TIME}$`);
/** The timeline's note of a failure, with its place. */
const MOMENT = new RegExp(String.raw`^${STATE} in \[.+?\] - (.+)${TIME}$`);
const STEP_TIME = new RegExp(`(?<=^STEP: .*)${TIME}$`);
const SECTION_START = /^(Timeline|Captured StdOut\/StdErr Output|Report Entries) >>$/;
const STACK = /^Full Stack Trace$/;
const PANIC = "Test Panicked";

/**
 * Reads the lines under a failed spec's first line. `printed` is what stood above it. Undefined where they are not in
 * the usual form, as under `-vv`.
 */
export function parseFailedSpec(lines: readonly string[], printed: readonly string[]): Failure | undefined {
  const [title] = lines;
  const blank = lines.indexOf("");
  const locations = lines.slice(1, blank).map((text) => LOCATION.exec(text));
  if (blank < 2 || !locations.every(Boolean)) return;
  const { sections, body } = takeSections(lines.slice(blank + 1).map(outdent));
  const end = body.findIndex((text) => PLACE.test(text));
  const message = MESSAGE.exec(body[0] ?? "")?.[1];
  if (message === undefined || end < 0) return;

  const [, node, file, line] = PLACE.exec(body[end])!;
  const { stacks, rest } = parseStacks(body.slice(end + 1), STACK);
  const frames = stacks[0]?.frames ?? [];
  const output = [...printed.map(outdentEvent), ...sections]
    .filter((text) => MOMENT.exec(text)?.[1] !== `${file}:${line}`)
    .map((text) => text.replace(STEP_TIME, ""));
  const failure = {
    // Without the node's kind, this is the text that `--focus` matches.
    id: title.replace(`[${node}] `, "").trim() || node,
    phase: node === "It" || title.trim() === `[${node}]` ? undefined : node,
    output: asOutput(output),
    frames,
  };
  // A panic's place is in the runtime, and its value stands below that.
  if (message === PANIC && rest.length > 0 && frames.length > 0) {
    return { ...failure, message: rest[0], details: rest.slice(1) };
  }
  const { message: first, details } = condenseGomega([
    message,
    ...body.slice(1, end).filter((text) => text.trim() !== ""),
  ]);
  return { ...failure, file, line: Number(line), message: first, details: [...details, ...rest] };
}

/** Divides the lines inside sections such as `Timeline >>` from those of the failure, which follow them. */
function takeSections(lines: readonly string[]): { sections: string[]; body: string[] } {
  let sections: string[] = [];
  let start = 0;
  for (; start < lines.length; start++) {
    if (lines[start] === "") continue;
    const name = SECTION_START.exec(lines[start])?.[1];
    const end = name ? lines.indexOf(`<< ${name}`, start) : -1;
    if (end < 0) break;
    sections = sections.concat(lines.slice(start + 1, end));
    start = end;
  }
  return { sections, body: lines.slice(start) };
}

function outdent(text: string): string {
  return text.replace(/^ {2}/, "");
}

/** Under `-v` the timeline is printed as it happens, among the spec's own prints. */
function outdentEvent(text: string): string {
  const event = outdent(text);
  return MOMENT.test(event) || event.startsWith("STEP: ") ? event : text;
}
