import { describeError, isFrame, parseError, type PrintedError, toTrace } from "../../src/formats/traces/node.ts";
import type { Holds } from "../kit/mod.ts";
import type { Cause, Failure } from "../types.ts";
import { indentOf } from "./runner.ts";

export type ErrorText = Omit<Failure, "id">;

const CUT = /…|\{ Object \(|\[ Array\(/;
const CUT_COMPARISON =
  /^expected (?:[$\w]*[{[]|').{0,200}[}\]'] (to (?:(?:deeply |strictly )?equal|be|match object)) (?:[$\w]*[{[]|')/;
/** Parts of a first line that are the same for every failed assertion. */
const BOILERPLATE =
  /^AssertionError(?: \[ERR_ASSERTION\])?: (?=\S)|^Error: (?=expect\()| \/\/ (?:Object\.is equality|deep equality|indexOf)$/g;
/** Testing Library says this of every text that it does not find. */
const SPLIT_TEXT_ADVICE =
  / This could be because the text is broken up by multiple elements\. In this case, you can provide a function for your text matcher to make your matcher more flexible\.$/;
/** A test's first snapshot has the test's own name. */
const FIRST_SNAPSHOT = /^Snapshot name: `[^:]* 1`$/;
export const OMITTED_PROPERTIES = /^\(\d+ matching propert(?:y|ies) omitted from actual\)$/;
const HINT = new RegExp(
  "^(?:" + [
    "Add a timeout value to this test to increase the timeout",
    "If this is a long-running (?:test|hook), pass a timeout value",
    "This error was not caught from a test and caused the test runner to fail",
    "It most likely originated from a dangling promise",
    OMITTED_PROPERTIES.source.slice(1),
    "Hint: Enable verbose mode in order to have the list of all failing values",
  ].join("|") + ")",
);
/** The messages of Node's assert that quote the values. */
const QUOTES_VALUES = /\bExpected (?:values|"actual")|^\+ actual - expected|\bThe input |^\S.* [!=]==? \S/m;
/** Assertions that have no values to tell. */
const VALUELESS = /^operator: '(?:fail|ifError)'|^actual: (?:false|undefined),?\nexpected: (?:true|undefined)/m;
const FORBIDS_ERROR = /^operator: 'doesNot(?:Throw|Reject)'/;
const EXPECTS_ERROR = /^operator: '(?:throws|rejects)'/;
const OPENS_TEST = /^(?:test|it|describe|(?:before|after)(?:Each|All)?)(?:\.\w+)*\(.*\{$/;
const LONG_EXPECTED = /(\.to[A-Z]\w{1,40}\()(?:.{30,}|[[{`]*)$/;
const ASSERTION_PROPERTIES = ["actual", "expected", "operator"];

const ONE_LINE_LEGEND = /^\s*\+ (?:actual - expected|expected - actual)(?= \.\.\. Lines skipped$|$)/;
const DIFF_LINE = /^(?:[-+ ]|@@ |\.\.\.$|$)/;
const MINUS_LEGEND = /^\s*- (Expected|Snapshot)(?: +- \d+)?$/;
const PLUS_LEGEND = /^\s*\+ (Received)(?: +\+ \d+)?$/;
/** The end of a value of several lines, with the words that say what was expected of it. */
const SENTENCE_END = /^[}\]] [a-z]+ .*[^{[]$/;
const MAX_JOINED_CHARS = 200;
const COMPARISON = /\bexpected |[!=]==? /;

const PAGE_START = String.raw`'<!DOCTYPE html>\n' +`;
const PAGE_LINES = 10;
const ERROR_PAGE =
  /^(?:'<[^']+' \+){3}'<title>Error<\/title>\\n' \+(?:'<[^']+' \+){2}'<pre>([^']*)<\/pre>\\n' \+'<\/body>\\n' \+'<\/html>\\n'(.*)$/;
const ENTITIES: Record<string, string> = {
  "&nbsp;": " ",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#39;": "'",
  "&amp;": "&",
};

interface Comparison {
  /** The lines that are not part of a diff. */
  text: string[];
  /** What the signs mean, which differs from runner to runner. */
  legend?: string;
  diff?: string[];
}

/** Reads an error as a test runner prints it. `properties` are for a runner that prints them apart from it. */
export function readError(printed: readonly string[], properties?: Map<string, string[]>): ErrorText {
  const [own, served] = splitErrorPage(printed);
  const chain = [...parseError(own), ...served ? parseError(served) : []];
  if (properties) chain[0].properties = properties;
  for (const cause of takeUnwantedError(chain[0])) chain.push(cause);
  // Jest wraps what is not an Error in one that has the same message and no frame of the project.
  if (chain[1] && chain[1].text[0] === chain[0].text[0]) chain[0].frames.unshift(...chain.splice(1, 1)[0].frames);
  const error: ErrorText = toTrace(chain, describeAssertion);
  error.statement = shortStatement(error);
  // esbuild lists its errors under a heading.
  const [, file, line] = /^(\S+):(\d+):\d+: ERROR: /.exec(error.details![0] ?? "") ?? [];
  return file ? { ...error, file, line: Number(line) } : error;
}

/** Express answers with a page that holds the server's error. Where a test quotes that page, the error is the cause. */
function splitErrorPage(printed: readonly string[]): [own: readonly string[], served?: string[]] {
  const start = printed.findIndex((line) => line.endsWith(PAGE_START));
  const page = start < 0 ? "" : printed.slice(start + 1, start + PAGE_LINES).map((line) => line.trim()).join("");
  const [, html, rest] = ERROR_PAGE.exec(page) ?? [];
  if (html === undefined) return [printed];
  const opening = `${printed[start].slice(0, -PAGE_START.length)}'<!DOCTYPE html>…'${rest}`;
  const served = html.split("<br>").map((line) => line.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity));
  return [printed.toSpliced(start, PAGE_LINES, opening), served];
}

/** `throws`, `rejects` and their opposites hold the error that they met as a property. It is the cause. */
function takeUnwantedError(error: PrintedError): PrintedError[] {
  const { properties } = error;
  const actual = properties.get("actual") ?? [];
  const [operator = ""] = properties.get("operator") ?? [];
  if (!(FORBIDS_ERROR.test(operator) || EXPECTS_ERROR.test(operator)) || !actual.some(isFrame)) return [];
  const causes = parseError(actual.join("\n").replace(/^actual: |,$/g, "").split("\n"));
  const quoted = (line: string) => /^\s*Actual message: "(.+)"$/.exec(line)?.[1];
  error.text = error.text.filter((line) => !quoted(line) || !actual[0].endsWith(quoted(line)!));
  properties.delete("actual");
  if (FORBIDS_ERROR.test(operator)) properties.delete("operator");
  if (properties.get("expected")?.[0].startsWith("expected: undefined")) properties.delete("expected");
  return causes;
}

/** An error's message and diff, without what says the compared values again. */
function describeAssertion(error: PrintedError, isCause: boolean): Cause & { diff?: string[] } {
  const { text, legend, diff } = isCause ? { text: error.text } : splitDiff(error.text);
  const described = describeError({
    ...error,
    text: joinSentence(text.filter((line) => !HINT.test(line) && !FIRST_SNAPSHOT.test(line))),
    properties: withoutKnownValues(error),
  });
  const message = withoutBoilerplate(described.message);
  const details = withoutRestatedValues(message, joinLabels(withoutEmptyCalls(described.details!))).concat(
    legend ?? [],
  );
  const restated = diff || details[0]?.startsWith("Expected: ");
  return { message: restated ? withoutCutValues(message) : message, details, diff };
}

/** `expected {` says nothing as a message, so a short value goes on one line with the rest of its sentence. */
function joinSentence(text: string[]): string[] {
  const end = /\bexpected .*[{[]$/.test(text[0] ?? "") ? text.findIndex((line) => /^[}\]]/.test(line)) : -1;
  if (end < 0 || !SENTENCE_END.test(text[end])) return text;
  const sentence = text.slice(0, end + 1).map((line) => line.trim()).join(" ");
  return sentence.length > MAX_JOINED_CHARS ? text : [sentence, ...text.slice(end + 1)];
}

export function withoutBoilerplate(message: string): string {
  return message.replace(BOILERPLATE, "").replace(SPLIT_TEXT_ADVICE, "");
}

/** A statement without a long expected value that the evidence shows. The line that opens a test says nothing. */
function shortStatement({ statement, details = [], diff }: ErrorText): string[] | undefined {
  if (!statement || OPENS_TEST.test(statement[0])) return undefined;
  const isShown = diff || details.some((line) => line.startsWith("Expected"));
  return isShown ? statement.map((line) => line.replace(LONG_EXPECTED, "$1…)")) : statement;
}

function withoutKnownValues({ text, properties }: PrintedError): Map<string, string[]> {
  const compared = ASSERTION_PROPERTIES.map((key) => properties.get(key)?.[0]).join("\n");
  const areKnown = properties.has("operator") && (QUOTES_VALUES.test(text.join("\n")) || VALUELESS.test(compared));
  return areKnown ? new Map([...properties].filter(([key]) => !ASSERTION_PROPERTIES.includes(key))) : properties;
}

/** Chai cuts the values in its message short, which is of no use where the lines below have them whole. */
function withoutCutValues(message: string): string {
  const verb = CUT.test(message) && !message.includes(": expected ") && CUT_COMPARISON.exec(message)?.[1];
  return verb ? `expected … ${verb} …` : message;
}

/** Vitest prints the heading for a mock's calls even where there were none. */
function withoutEmptyCalls(details: string[]): string[] {
  return details.filter((line, index) => line.trim() !== "Received:" || details[index + 1] !== "Number of calls: 0");
}

/** Vitest gives values of different types each a heading. */
function joinLabels(details: string[]): string[] {
  const received = details.findIndex((line) => line.trimEnd() === "+ Received:");
  if (details[0]?.trimEnd() !== "- Expected:" || received < 0) return details;
  const labelled = (label: string, [first = "", ...rest]: string[]) => [`${label}: ${first}`, ...rest];
  // What a promise should have been rejected with is a placeholder.
  if (received === 4 && details[2] === '  "message": "rejected promise",') {
    return labelled("Received", details.slice(received + 1));
  }
  return [...labelled("Expected", details.slice(1, received)), ...labelled("Received", details.slice(received + 1))];
}

function withoutRestatedValues(message: string, details: string[]): string[] {
  const values = details.map((line) => /^(?:Expected|Received): (.*)$/.exec(line)?.[1]);
  // Where nothing was thrown, Vitest compares two placeholders.
  const placeholders = message.endsWith(" to throw an error") && values.join() === "null,undefined";
  return placeholders || (values.length === 2 && statesValues(message, values)) ? [] : details;
}

/** Separates a message from its diff. A second diff is the runner's own view of the same two values. */
function splitDiff(lines: readonly string[]): Comparison {
  const legends = [...lines.keys()].filter((index) => legendAt(lines, index));
  if (legends.length === 0) return { text: [...lines] };
  const text = lines.slice(0, legends[0]);
  const diffs: Required<Omit<Comparison, "text">>[] = [];
  for (const [order, start] of legends.entries()) {
    const legend = legendAt(lines, start)!;
    const indent = indentOf(lines[start]);
    const body = lines.slice(start + (legend.startsWith("-") ? 2 : 1), legends[order + 1]);
    let end = body.findLastIndex((line) => indentOf(line) === indent && /[-+]/.test(line[indent])) + 1;
    while (end < body.length && /^ +\S|^\.\.\.$/.test(body[end].slice(indent))) end++;
    const diff = body.slice(0, end).map((line) => line.slice(Math.min(indent, indentOf(line))));
    const content = diff.slice(Math.max(0, diff.findIndex((line) => !/^(?:@@ .*)?$/.test(line))));
    if (diffs.length === 0 || diffs[0].legend !== legend) diffs.push({ legend, diff: content });
    else for (const line of content) diffs[0].diff.push(line);
    const isForeign = (line: string) => indentOf(line) < indent || !DIFF_LINE.test(line.slice(indent));
    if (diffs[0].legend !== legend) { for (const line of body.slice(0, end).filter(isForeign)) text.push(line); }
    for (const line of body.slice(end)) text.push(line);
  }
  const [first] = diffs;
  const values = first.diff.map((line) => /^[-+] ?(.*)$/.exec(line)?.[1]);
  return values.length <= 2 && statesValues(text.join("\n"), values) ? { text } : { text, ...first };
}

/** Whether a message compares these very values, so that they need no lines of their own. */
function statesValues(message: string, values: readonly (string | undefined)[]): boolean {
  return COMPARISON.test(message) && values.every((value) => {
    if (!value) return false;
    const quoted = /^"(.*)"$/.exec(value)?.[1];
    return `${message}\n`.includes(`'${quoted ?? value}'`) ||
      // Chai writes zero with its sign.
      ` ${message.replaceAll("\n", " ")} `.replaceAll(" +0 ", " 0 ").includes(` ${value} `);
  });
}

function legendAt(lines: readonly string[], index: number): string | undefined {
  const minus = MINUS_LEGEND.exec(lines[index]);
  const plus = minus && PLUS_LEGEND.exec(lines[index + 1] ?? "");
  return plus ? `- ${minus[1]} + ${plus[1]}` : ONE_LINE_LEGEND.exec(lines[index])?.[0].trim();
}

/** Holds an error as Node prints it: any text, then frames and perhaps properties. */
export function printedError(): Holds {
  let traced = false;
  return (text) => {
    if (traced && text === "}") return "last";
    traced ||= isFrame(text);
    return !traced || text.startsWith("  ");
  };
}
