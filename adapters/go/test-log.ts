import { countEach } from "../../src/collections.ts";
import { describeStack, GOROUTINE, parseStacks, placeOfCall } from "../../src/formats/traces/go.ts";
import { formatPlace } from "../../src/report/places.ts";
import type { Failure, Frame } from "../types.ts";
import { isQuicktest, parseQuicktest } from "./quicktest.ts";

/** One call of `t.Log` or `t.Error`, which print alike, or a line that the test wrote itself. */
interface Entry {
  file?: string;
  line?: number;
  lines: string[];
}

const ENTRY = /^ {4}(?<file>\S+\.go):(?<line>\d+):(?: (?<text>.*))?$/;
const GLUED_ENTRY = / {4}[\w.-]+_test\.go:\d+: /;
const CONTINUATION = " ".repeat(8);
const ASSERTION = /\b(?:want|wanted|(?:un)?expected|got|mismatch)\b|!=|^FAIL:|^\tError Trace:/i;
const CALM =
  /\b(?:ok|done|finished|complete|completed|stopped|closed|clean(?:ed|ing)? ?up|tear(?:ing)? ?down|shut(?:ting)? ?down)\b/i;
const TROUBLE = /\b(?:not|never|no|fail\w*|err|error|cannot|but)\b|n't\b/i;
const PARENT_STOPPED = /: subtest may have called FailNow on a parent test$/;
const FEW_CHECKS = 3;
const DIFF_LEGEND = /\(-\w+,? \+\w+\)/;
const FUZZ_HINT = /^ {4}(?:To re-run:|go test -run=\S+)$/;
const FIELD = /^\t(?:(?<label>[A-Z][\w ]*):)? *\t(?<value>.*)$/;
const FRAME = /^(?<file>.+):(?<line>\d+)$/;
const VALUE = /^(?:expected|actual {2}): /;
/** Up to this length two values are easier to compare than their diff, and beyond it harder. */
const SHORT_VALUE = 100;
/** Up to this length they are still the easier where most of them differs. */
const READABLE_VALUE = 300;
/** Go prints a pointer inside a value as its address, as in `(*int)(0xc000012345)`. */
const POINTER = /\)\(0x[\da-f]{6,}\)/;

/** Whether a line was printed by the testing package for `t.Log`, given whether the one before it was. */
export function isLogLine(text: string, followsLogLine: boolean): boolean {
  return ENTRY.test(text) || (followsLogLine && text.startsWith(CONTINUATION));
}

/** Whether any of a test's lines reads like a failed check. */
export function hasAssertion(lines: readonly string[]): boolean {
  return parseEntries(lines).some(isAssertion);
}

/** Whether a subtest ended on a fatal check that was made with a parent's `t`, and so is in that parent's log. */
export function stoppedParent(lines: readonly string[]): boolean {
  return lines.some((text) => PARENT_STOPPED.test(text));
}

/** Whether a test logged a call of its own. */
export function hasCall(lines: readonly string[]): boolean {
  return lines.some((text) => ENTRY.test(text) && !PARENT_STOPPED.test(text));
}

/** A test's lines as the output of a failure that has its message from elsewhere. */
export function asOutput(lines: readonly string[]): string[] {
  return parseEntries(lines).flatMap(spellOut);
}

/** Makes a failure of each failed check, with the entries before it as its output. */
export function parseTestLog(lines: readonly string[]): Omit<Failure, "id">[] {
  const entries = parseEntries(lines);
  const checks = findChecks(entries.filter(({ file }) => file));
  if (checks.size === 0) return [{ message: "FAIL", details: entries.flatMap(spellOut) }];

  const failures: Omit<Failure, "id">[] = [];
  const others: Entry[] = [];
  for (const entry of entries) {
    if (checks.has(entry)) failures.push({ ...toFailure(entry), output: others.splice(0).flatMap(spellOut) });
    else others.push(entry);
  }
  const final = failures.at(-1)!;
  // A diff is shown after the details, and has to stay next to its message.
  if (final.diff?.length && others.some(({ file }) => file)) {
    const [first, ...rest] = others.splice(others.findIndex(({ file }) => file));
    const next = toFailure(first);
    failures.push({ ...next, details: [...next.details ?? [], ...rest.flatMap(spellOut)] });
  }
  final.details = [...final.details ?? [], ...others.filter(({ file }) => file).flatMap(spellOut)];
  final.output = [...final.output!, ...others.filter(({ file }) => !file).flatMap(spellOut)];
  return failures;
}

function parseEntries(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  for (const text of condenseTraces(lines).flatMap(splitGluedEntry)) {
    const open = entries.at(-1);
    const start = ENTRY.exec(text)?.groups;
    if (start) entries.push({ file: start.file, line: Number(start.line), lines: start.text ? [start.text] : [] });
    else if (open?.file && (text.startsWith(CONTINUATION) || text === "")) open.lines.push(text.slice(8));
    else if (text.trim() && !FUZZ_HINT.test(text)) {
      entries.push({ lines: [text.replace(/^ {4}(?=Failing input )/, "")] });
    }
  }
  return entries;
}

/** After a print without a final newline, an entry starts in the middle of a line. */
function splitGluedEntry(text: string): string[] {
  const start = /^\S/.test(text) ? text.search(GLUED_ENTRY) : -1;
  return start > 0 ? [text.slice(0, start), text.slice(start)] : [text];
}

/** The calls that read like failed checks. If none does, the last call that is no clean-up counts, as for `t.Fatal`. */
function findChecks(calls: Entry[]): Set<Entry> {
  const assertions = calls.filter(isAssertion);
  const last = calls.findLast(({ lines: [text = ""] }) => !CALM.test(text) || TROUBLE.test(text)) ?? calls.at(-1)!;
  const checks = new Set(
    assertions.length > 0 ? assertions : calls.filter((call) => formatPlace(call) === formatPlace(last)),
  );
  if (checks.size <= FEW_CHECKS) return checks;
  // In a table of cases, a call that is rarer than the check is a failure of its own, and not a log line of every case.
  const times = countEach(calls.map(formatPlace));
  return new Set(calls.filter((call) => checks.has(call) || times.get(formatPlace(call))! < checks.size));
}

function isAssertion({ file, lines }: Entry): boolean {
  return file !== undefined && (lines.some((text) => ASSERTION.test(text)) || isQuicktest(lines));
}

function toFailure({ file, line, lines }: Entry): Omit<Failure, "id"> {
  const quicktest = parseQuicktest(lines, { file, line });
  if (quicktest) return quicktest;
  const testify = parseTestify(lines);
  if (testify) {
    // The trace has the same place with its folder.
    const place = testify.frames!.find((frame) => frame.line === line && frame.file.endsWith(file!));
    return { ...testify, file: place?.file ?? file, line };
  }
  if (lines[0]?.startsWith("test panicked: ") && GOROUTINE.test(lines[1] ?? "")) {
    // A testify suite reports a panic at the place in the runtime that raised it.
    const { stacks: [{ frames }], rest } = parseStacks(lines.slice(1), GOROUTINE);
    return { message: lines[0], frames, details: rest };
  }
  const [message = "", ...rest] = condenseTraces(lines.slice(0, lines.findLastIndex((text) => text.trim()) + 1));
  // The place of this notice is in the testing package.
  if (PARENT_STOPPED.test(message)) return { message, details: rest };
  return DIFF_LEGEND.test(message) ? { file, line, message, diff: rest } : { file, line, message, details: rest };
}

function spellOut(entry: Entry): string[] {
  if (!entry.file) return entry.lines;
  const { file, line, message, details = [], diff = [], frames = [] } = toFailure(entry);
  // The logged place is the shorter, unless it is a library's.
  const place = line === undefined || line === entry.line ? entry : { file, line };
  const callers = frames.filter(({ library }) => !library).map(formatPlace)
    .filter((caller) => caller !== formatPlace({ file, line }));
  return [`${place.file}:${place.line}: ${message}`, ...details, ...diff, ...callers];
}

/** Reads the labelled fields of a failed testify assertion. */
function parseTestify(lines: readonly string[]): Omit<Failure, "id"> | undefined {
  if (!lines[0]?.startsWith("\tError Trace:")) return;
  const frames: Frame[] = [];
  const error: string[] = [];
  const notes: string[] = [];
  let label = "";
  for (const text of lines) {
    const field = FIELD.exec(text)?.groups;
    label = field?.label ?? label;
    const frame = label === "Error Trace" ? FRAME.exec(field?.value.trim() ?? "")?.groups : undefined;
    if (frame) frames.push({ file: frame.file, line: Number(frame.line) });
    else if (label === "Error") error.push(field?.value ?? text);
    // A bare number, such as a loop's index, would read as a part of the error.
    else if (field?.label === "Messages" && /^\d+$/.test(field.value)) notes.push(`Messages: ${field.value}`);
    else if (!field || label !== "Test") notes.push(field?.value ?? text);
  }

  const diffStart = error.findIndex((text, index) => text === "Diff:" && error[index + 1] === "--- Expected");
  const [message = "", ...body] = diffStart < 0
    ? condenseTraces(error.map((text) => text.replace(/^\tPanic stack:\t/, "")))
    : error.slice(0, diffStart);
  const prefersDiff = diffStart >= 0 && isDiffClearer(body.filter((text) => VALUE.test(text)), error.slice(diffStart));
  const details = [...body.filter((text) => !(prefersDiff && VALUE.test(text))), ...notes].filter((text) =>
    text.trim()
  );
  const diff = prefersDiff ? error.slice(diffStart + 1) : undefined;
  // A message such as `Received unexpected error:` says nothing without the line that completes it.
  const completion = message.endsWith("error:") ? ` ${details.shift() ?? ""}` : "";
  return { message: (message + completion).trimEnd(), details, diff, frames };
}

/** Whether testify's diff says more than the two values above it, or says it in less. */
function isDiffClearer(values: readonly string[], diff: readonly string[]): boolean {
  const changes = diff.filter((text) => /^[-+](?!-- Expected$|\+\+ Actual$)/.test(text));
  // Only the diff shows what a pointer leads to.
  if (values.some((text) => POINTER.test(text) || text.length > READABLE_VALUE)) return true;
  return values.some((text) => text.length > SHORT_VALUE) && changes.join().length < values.join().length;
}

/**
 * Puts each stack trace in a test's text on one line, and says the same trace once. Servers and test suites print
 * these when they recover from a panic, and the frame at fault is somewhere among the library's.
 */
function condenseTraces(lines: readonly string[]): string[] {
  const condensed: string[] = [];
  const said = new Set<string>();
  for (let index = 0; index < lines.length; index++) {
    let end = index + 1;
    if (GOROUTINE.test(lines[index])) { while (placeOfCall(lines, end)) end += 2; }
    const [stack] = end > index + 1 ? parseStacks(lines.slice(index, end), GOROUTINE).stacks : [];
    const [trace] = stack ? describeStack({ ...stack, heading: "at" }) : [];
    if (trace === undefined) {
      condensed.push(lines[index]);
      continue;
    }
    if (!said.has(trace)) condensed.push(trace);
    said.add(trace);
    index = end - 1;
  }
  return condensed;
}
