// Names the tests that share a row, and says what sets each apart.
import { countEach, groupBy } from "../collections.ts";
import { excerpt, isComparedValue } from "../rank/excerpt.ts";
import { plural } from "../text/plural.ts";
import { causeLines, ONLY_FAILED } from "./cause.ts";
import { countByFile, formatPlace, formatPlaces, withFilesOnce } from "./places.ts";
import type { Caps } from "./table.ts";
import type { Failure, Report } from "./types.ts";
import { gistOf, withoutAddresses } from "./values.ts";

/** A list of nothing but names is this many times as long as one beside a cause. */
const LISTS_OF_NAMES = 5;
/** Fewer shared characters are likely a word such as "should", and no suite. */
const MIN_SUITE_CHARS = 25;
/** The parameters behind a test's name. */
const CASE = /\[.*/s;
/** So many tests of a large group are shown with their own values, each in this fraction of a message's room. */
const EXAMPLES = 5;
const OWN_LINES_SHARE = 8;
/** What an error outside the tests has for a name, and the word by which the totals count it. */
const STRAY_NAME = /^(?:Uncaught|Unhandled) (?:exception|rejection|error)(?: after |$)/i;
const STRAY_COUNT = /^(?:error|uncaught|unhandled)/;

/** The errors that a runner caught outside its tests, and counts apart from them. The test before one may have passed. */
export function strayErrors({ counts, failures = [] }: Report): Set<Failure> {
  // Totals that count no error show that such a name is a test's.
  const mayHaveAny = !counts || Object.entries(counts).some(([word, count]) => count > 0 && STRAY_COUNT.test(word));
  return new Set(mayHaveAny ? failures.filter(({ id }) => STRAY_NAME.test(id)) : []);
}

/** A line that says who shares a cause, which is empty where the row does, and then what sets each test apart. */
export function memberLines(group: Failure[], hasEvidence: boolean, areTests: boolean, caps: Caps): string[] {
  const [first] = group;
  const cause = new Set(causeLines(first).map(withoutAddresses));
  const printed = new Set(first.output?.map(gistOf));
  const ownLines = (failure: Failure) => {
    const fresh = [...groupBy(failure.output ?? [], gistOf)].flatMap(([gist, [line]]) => printed.has(gist) ? [] : line);
    const lines = [...new Set([...causeLines(failure), ...fresh])];
    const isOwn = (line: string) => !cause.has(withoutAddresses(line));
    // One side of a comparison says nothing without the other.
    const compares = lines.some((line) => isOwn(line) && isComparedValue(line));
    return lines.filter((line) => isOwn(line) || (compares && isComparedValue(line)));
  };
  // A fault of a whole file has no name but the file's.
  const name = (failure: Failure) =>
    formatPlace(failure) === formatPlace(first)
      ? nameOf(failure, first) || (failure.testFile ?? "")
      : `${formatPlace(failure)} ${failure.id}`.trim();
  // The first name shows the suite, where all have the same.
  const suite = sharedSuite(group.map(({ id }) => id));
  const exampleName = (failure: Failure) => name({ ...failure, id: failure.id.slice(suite.length) });

  const values = groupBy(group, (failure) => onOneLine(ownLines(failure), caps.details / OWN_LINES_SHARE));
  const alike = values.get("") ?? [];
  values.delete("");
  const differing = [...values];
  const few = group.length <= caps.names + 2;
  const examples = few || differing.length <= caps.names ? differing : spreadOverSuites(differing, first);
  const named = examples.map(([text, members]) => ({ text, members: few ? members : members.slice(0, 1) }));
  const unnamed = named.reduce((left, { members }) => left - members.length, group.length - alike.length);
  // Where the output shows no cause, as in a runner's closing list, the names are all that it tells.
  const isList = group.every(({ id, testFile, line, message }) =>
    id && (testFile || ONLY_FAILED.test(message)) && line === undefined
  );
  if (!few && isList && differing.length === 0 && !first.details?.length) return [namesByFile(group, caps)];
  const lead = first.phase ? `in ${first.phase}: ` : "";
  const files = group.map(({ testFile, file }) => testFile ?? file ?? "");
  const where = () =>
    files.every((file) => file === files[0]) && (files[0] === "" || isShown(files[0], first))
      ? ""
      : `${countByFile(files, caps.names)}; `;
  const places = [...groupBy(group, formatPlace).values()].slice(1).map(([failure]) => failure);
  // A few tests may fail many checks each. They are all named.
  const ids = [...new Set(group.map(({ id }) => id))];
  const areFewTests = ids.length <= caps.names + 2 && !ids.includes("");
  const elsewhere = places.length >= caps.names
    ? `at ${places.length} more places; `
    : places.length > 0
    ? `also at ${formatPlaces(places)}; `
    : "";
  const some = areFewTests ? listNames(ids) : `first ${first.id || name(first)}`;
  // All are named before the evidence, which parts this line from those with their own values.
  const names = [...countEach((hasEvidence ? group : alike).map(name))].map(([text, count]) =>
    count > 1 && areTests ? `${text} ×${count}` : text
  );
  // One test that fails the same check again and again is named by its row.
  const isNamed = lead === "" && new Set(alike.map(name)).size === 1 && group.every(({ id }) => id === first.id);
  const label = (failure: Failure) => isNamed && name(failure) === name(first) ? "also" : exampleName(failure);
  return [
    isNamed ? "" : few ? lead + listNames(names) : `${lead}${elsewhere}${where()}${some}`,
    ...named.map(({ text, members }) => `${[...new Set(members.map(label))].join(", ")}: ${text}`),
    ...unnamed > 0 ? [`… ${unnamed} more with ${differing.length > examples.length ? "other" : "these"} values`] : [],
  ];
}

/** A test's name, with its file unless the row or the trace shows that. */
export function nameOf({ id, testFile }: Failure, shown: Failure): string {
  return !testFile || isShown(testFile, shown) || namesFile(id, testFile)
    ? id
    : `${testFile}${id && testFile.endsWith(".py") && !id.includes(".") ? "::" : " "}${id}`.trim();
}

/** A dotted name of unittest's starts with its file's module, and a Java test's has its class. */
function namesFile(id: string, file: string): boolean {
  const javaClass = /\b(\w+)\.(?:java|kt)$/.exec(file)?.[1];
  return javaClass ? id.includes(`${javaClass}#`) : id.startsWith(file.replace(/py$/, "").replaceAll("/", "."));
}

function isShown(file: string, failure: Failure): boolean {
  return file === failure.file || Boolean(failure.frames?.some((frame) => frame.file === file));
}

/** The most important of some lines on one, with a count of the others. */
function onOneLine(lines: readonly string[], max: number): string {
  const kept = excerpt(lines, "details", max).flatMap(({ text, omitted }) => omitted ? [] : text);
  return [...kept, ...kept.length < lines.length ? [`… ${plural(lines.length - kept.length, "line")}`] : []].join(
    " | ",
  );
}

/** Each file's tests, with the cases of one test counted. */
function namesByFile(group: Failure[], caps: Caps): string {
  const tests = [...groupBy(group, ({ id, testFile }) => `${testFile} ${id.replace(CASE, "")}`).values()];
  const listed = tests.slice(0, caps.names * LISTS_OF_NAMES);
  const files = [...groupBy(listed, ([{ testFile = "" }]) => testFile)].map(([file, inFile]) => {
    const names = inFile.map(([{ id }, ...more]) =>
      more.length ? `${id.replace(CASE, "[…]")} ×${more.length + 1}` : id
    );
    return (!file || isShown(file, group[0]) ? "" : `${file} `) + listNames(names);
  });
  return [...files, ...tests.length > listed.length ? [`… ${tests.length - listed.length} more`] : []].join("; ");
}

/** A few of many values: the last, and before it the first of each suite, since that shows how far a cause reaches. */
function spreadOverSuites(values: [string, Failure[]][], first: Failure): [string, Failure[]][] {
  const suite = ({ id, testFile }: Failure) => `${testFile} ${suiteOf(id)}`;
  const suites = groupBy(values, ([, [failure]]) => suite(failure));
  suites.delete(suite(first));
  const leading = [...suites.values()].map(([value]) => value);
  const chosen = new Set([...new Set([values.at(-1), values[0], ...leading, ...values])].slice(0, EXAMPLES));
  return values.filter((value) => chosen.has(value));
}

/** Names, with the suite that they all start with said once. */
function listNames(names: string[]): string {
  const suite = names.length > 4 ? sharedSuite(names) : "";
  return suite
    ? `${suite}{${names.map((name) => name.slice(suite.length)).join(", ")}}`
    : withFilesOnce(names).join(", ");
}

function suiteOf(name: string): string {
  return /^.*(?: [>›] |::)/.exec(name.slice(0, 200))?.[0] ?? "";
}

function sharedSuite(names: string[]): string {
  const isShared = (start: string) => names.every((name) => name.startsWith(start));
  const suite = suiteOf(names[0]);
  if (suite) return isShared(suite) ? suite : "";
  // RSpec and Ginkgo join a suite and its test with a space.
  const starts = [...names[0].slice(0, 200).matchAll(/ /g)].map(({ index }) => names[0].slice(0, index + 1));
  return starts.findLast((start) => start.length >= MIN_SUITE_CHARS && isShared(start)) ?? "";
}
