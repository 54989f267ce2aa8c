import { type Raised, toTrace } from "../../src/formats/traces/python.ts";
import type { Failure } from "../types.ts";

/** All of a failure but the name of its test. */
export type Fault = Omit<Failure, "id">;

const DIFF_LINE = /^(?:[-+? ] |[-+]?$)/;
const CHANGE = /^[-+](?: |$)/;
const WHERE = /^ {0,9}\+ +(?=where |and )/;
const CALLED = /^where (<(?:function|built-in|bound method|class) .{1,300}?>) = (.+)$/;
const COMPARISON = / == | != |differ/;
const NOISE =
  /^(?:Use -v to get (?:more|the full) diff$|Omitting \d+ identical items|Differing items:$|pytest introspection follows:$|Full diff:|\? [\s^+-]*$)/;
/** Under `-vv` pytest lists what is equal, from one of these headings to the next heading. */
const EQUAL_PARTS = /^(?:Common items|Matching attributes):$/;
const HEADING = /^(?:Differing |Left contains |Right contains |Full diff:)/;
/** Up to this length, two values are compared faster in the message than in a diff. */
const SHORT_MESSAGE = 120;
/** How much stays of a longer message, whose values a whole diff repeats. */
const OPENING_CHARS = 40;
const UNITTEST_VALUES = /^AssertionError: (?:\w+ differ: |['"{[(])/;
const ADDRESS = / at 0x[\da-f]{8,16}>/gi;
const TRUNCATED = /^\.\.\.Full output truncated/;

/** The last exception of a chain is the failure. */
export function toFault(chain: readonly Raised[], root?: string): Fault {
  const trace = toTrace(chain, root);
  // Before 3.13, Python shows only the first line of a statement, which may say nothing.
  const statement = trace.statement?.at(-1)?.endsWith("(") ? undefined : trace.statement;
  return { ...trace, statement, ...readExplanation([trace.message, ...trace.details ?? []]) };
}

/** Splits an exception's text, with pytest's or unittest's account of a failed assertion, into its parts. */
export function readExplanation(text: readonly string[]): Pick<Failure, "message" | "details" | "diff"> {
  const lines = withoutAddresses(text);
  const message = (lines[0] ?? "").replace(/^AssertionError: (?=assert )/, "");
  if (!/^(?:AssertionError|assert )/.test(message)) return { message, details: lines.slice(1).filter(hasText) };

  // pytest indents all that it adds to an assertion.
  const rewritten = lines.some((line) => /^(?:AssertionError: )?assert /.test(line));
  const rest = lines.slice(1).map((line) =>
    !rewritten ? line : WHERE.test(line) ? shortenWhere(line.replace(WHERE, ""), message) : line.replace(/^ {2}/, "")
  );
  const compares = COMPARISON.test(message) || rest.some((line) => /^assert .* == /.test(line));
  const [start, end] = compares ? findDiff(rest) : [0, 0];
  const diff = rest.slice(start, end).filter((line) => line !== "" && !line.startsWith("? "));
  // Under `-v` pytest often cuts its diff off before the first change.
  const stub = diff.length === 0 && rest.some((line) => TRUNCATED.test(line))
    ? rest.findIndex((line) => line.startsWith("Full diff:"))
    : -1;
  const details = withNamedCalls(
    withoutNoise(stub > 0 ? rest.slice(0, stub) : [...rest.slice(0, start), ...rest.slice(end)]),
  );
  const repeatsMessage = message.length <= SHORT_MESSAGE &&
    diff.every((line) => !CHANGE.test(line) || message.includes(line.slice(2).trimStart().replace(/,$/, "")));
  const holdsOnlyValues = rewritten ? message.startsWith("assert ") : UNITTEST_VALUES.test(message);
  if (
    diff.length > 0 && holdsOnlyValues && message.length > SHORT_MESSAGE &&
    !details.some((line) => TRUNCATED.test(line))
  ) {
    return { message: `${message.slice(0, OPENING_CHARS)}…`, details, diff };
  }
  if (!repeatsMessage) return { message, details, diff };

  const first = details.findIndex((line) => line.startsWith("First differing element "));
  const isShown = details.slice(first + 1, first + 3).every((value) => message.includes(value));
  if (first >= 0 && diff.length > 0 && isShown) details.splice(first, 3);
  return { message, details };
}

/** An object's address differs in every test, and tells something only beside another in what is compared. */
function withoutAddresses(lines: readonly string[]): readonly string[] {
  const compared = lines.filter((line) => !WHERE.test(line)).flatMap((line) => line.match(ADDRESS) ?? []);
  return new Set(compared).size > 1 ? lines : lines.map((line) => line.replace(ADDRESS, " at …>"));
}

/** `where <value> = <expression>` need not spell out a long value that the assertion has just shown. */
function shortenWhere(line: string, message: string): string {
  const start = line.indexOf(" ") + 1;
  const end = line.indexOf(" = ", start + OPENING_CHARS);
  const value = line.slice(start, end).trimStart();
  return end > 0 && message.includes(value) ? `${line.slice(0, start)}${value.slice(0, 12)}…${line.slice(end)}` : line;
}

/** pytest explains a call by the function's repr, and that on a line of its own. The name can stand in the call. */
function withNamedCalls(lines: readonly string[]): string[] {
  const merged: string[] = [];
  for (const line of lines) {
    const [, repr, name] = CALLED.exec(line) ?? [];
    if (repr && merged.at(-1)?.includes(`= ${repr}(`)) {
      merged.push(merged.pop()!.replace(`= ${repr}(`, () => `= ${name}(`));
    } else merged.push(line);
  }
  return merged;
}

function hasText(line: string): boolean {
  return line.trim() !== "";
}

/** The stretch of diff lines around the first change. */
function findDiff(lines: readonly string[]): [number, number] {
  let start = lines.findIndex((line) => CHANGE.test(line));
  if (start < 0) return [0, 0];
  let end = start;
  while (start > 0 && lines[start - 1] !== "" && DIFF_LINE.test(lines[start - 1])) start--;
  while (end < lines.length && DIFF_LINE.test(lines[end])) end++;
  return [start, end];
}

function withoutNoise(lines: readonly string[]): string[] {
  let equal = false;
  return lines.filter((line) => {
    equal = EQUAL_PARTS.test(line) || (equal && !HEADING.test(line));
    return !equal && hasText(line) && !NOISE.test(line);
  }).map((line) => TRUNCATED.test(line) ? line : line.replace(/, use '?-vv?'? to show$/, ""));
}
