import type { Frame } from "../../types.ts";

const V8 = /^\s*at (\S.*)$/;
const VITEST = /^ ❯ (\S.*)$/;
const POSITION = /:(\d+)(?::(\d+))?$/;
const WITHOUT_PLACE = /(?:^|\()(?:<anonymous>|native|unknown(?: location)?|index \d+)\)?$/;
const ELISION = /^\s*\.\.\. (?:\d+ lines matching cause stack trace|collapsed \d+ duplicate lines.*) \.\.\.$/;
/** Names that the runner gives to a test's body. */
const NAMELESS = /<anonymous>|^(?:Object|Module|Context|TestContext|SuiteContext)\.(?:fn|default)$/;

/** Reads a line of a stack trace: null for one without a place, undefined for any other line. */
export function parseFrame(text: string): Frame | null | undefined {
  const vitest = VITEST.exec(text)?.[1];
  // Node opens the list of an error's properties on its last frame.
  const entry = vitest ?? V8.exec(text)?.[1].replace(/(?: \{|,)$/, "");
  if (!entry) return ELISION.test(text) ? null : undefined;
  if (WITHOUT_PLACE.test(entry)) return null;
  const [name, location] = vitest ? splitVitest(entry) : splitV8(entry.replace(/^async /, ""));
  const position = POSITION.exec(location);
  // A time of day is no place, and neither is a sentence.
  if (!position || !(position[2] || /\.\w{1,6}:\d+$/.test(location))) return;
  const file = toPath(location.slice(0, position.index));
  if (!/[./\\]|^(?:node|bun|native|unknown|<)/.test(file)) return;
  return { file, line: Number(position[1]), name: !name || NAMELESS.test(name) ? undefined : shortName(name) };
}

export function isFrame(text: string): boolean {
  return parseFrame(text) !== undefined;
}

export function isDependency({ file }: Frame): boolean {
  return /node_modules|^node:/.test(file);
}

/** A callback, its call and a matcher often share a line. More than three frames at one place are a recursion. */
export function withoutTwin(frames: Frame[]): Frame[] {
  const [first, ...callers] = frames.filter((frame) => !isDependency(frame));
  const elsewhere = callers.findIndex(({ file, line }) => file !== first.file || line !== first.line);
  const twins = elsewhere < 0 ? callers : callers.slice(0, elsewhere);
  return twins.length > 2 ? frames : frames.filter((frame) => !twins.includes(frame));
}

/** A `file:` URL as a path. */
export function toPath(location: string): string {
  if (!location.startsWith("file://")) return location;
  const path = location.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "");
  return path.replace(/(?:%[\dA-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

function splitV8(entry: string): [name: string, location: string] {
  const open = entry.endsWith(")") ? entry.indexOf(" (") : -1;
  return open < 0 ? ["", entry] : [entry.slice(0, open), entry.slice(open + 2, -1)];
}

function splitVitest(entry: string): [name: string, location: string] {
  const name = /^(?:(?:new|async|get|set) )?[^\s/\\]+ (?:\[as \w+\] )?/.exec(entry)?.[0] ?? "";
  return [name.trim(), entry.slice(name.length)];
}

function shortName(name: string): string {
  return name.replace(/^(?:Object|Module)\.| \[as \w+\]$/g, "");
}
