import { countEach, groupBy } from "../collections.ts";
import { distinctChanges } from "../formats/diff.ts";
import { outlinePages } from "../formats/dom.ts";
import { excerpt, isComparedValue } from "../rank/excerpt.ts";
import { EVIDENCE } from "../rank/weights.ts";
import { clip } from "../text/clip.ts";
import { plural } from "../text/plural.ts";
import { cluster } from "./cluster.ts";
import { evidenceOf, testFrameOf } from "./evidence.ts";
import { hasOneFailureEach } from "./headline.ts";
import { countByFile, formatPlace, formatPlaces, withFilesOnce } from "./places.ts";
import type { Caps, Table, TableRow } from "./table.ts";
import type { Failure, Report } from "./types.ts";
import { gistOf, maskNumbers, maskValues, withoutAddresses, withoutOwner } from "./values.ts";

/** A longer message around a root cause is a dump of state, and only its start tells causes apart. */
const WRAPPER = { chars: 450, start: 80 };
/** A failure that is about the looks of a page needs its markup. */
const ABOUT_LOOKS = /class|style|snapshot|html/i;
/** All that a build system says of a test program. */
const ONLY_FAILED = /^(?:fail(?:ed)?(?: \(exit status: \d+\))?|exit status \d+)$/i;
/** A list of nothing but names is this many times as long as one beside a cause. */
const LISTS_OF_NAMES = 5;
/** Fewer shared characters are likely a word such as "should", and no suite. */
const MIN_SUITE_CHARS = 25;
/** The parameters behind a test's name. */
const CASE = /\[.*/s;
/** So many tests of a large group are shown with their own values, each in this fraction of a message's room. */
const EXAMPLES = 5;
const OWN_LINES_SHARE = 8;

/** How many failures it takes to share a row, by what they have in common. */
const MIN_ALIKE = { causeAndPlace: 2, cause: 4, butForNumbers: 3, butForValues: 4 };
/** The same for joining those rows. A row of `FREQUENT` equal failures joins only the larger number of one shape. */
const MIN_GROUPS = { cause: 3, shape: 8, shapeIfRare: 3 };
const FREQUENT = 4;

/** One row for each cause. */
export function failureTable(report: Report, caps: Caps): Table {
  const failures = (report.failures ?? []).map((failure) => readable(failure, caps));
  const causeOf = (failure: Failure) => withoutOwner(withoutAddresses(causeLines(failure).join("\n")));
  const causes = new Map(failures.map((failure) => [failure, causeOf(failure)]));
  const at = (failure: Failure, text: string) => `${formatPlace(failure)} ${failure.phase} ${text}`;
  const groups = cluster(failures, [
    { key: (failure) => at(failure, causes.get(failure)!), min: MIN_ALIKE.causeAndPlace },
    { key: (failure) => causes.get(failure)!, min: MIN_ALIKE.cause },
    { key: (failure) => at(failure, maskNumbers(causes.get(failure)!)), min: MIN_ALIKE.butForNumbers },
    { key: (failure) => at(failure, maskValues(causes.get(failure)!)), min: MIN_ALIKE.butForValues },
  ]);
  // A cause that many tests meet at places of their own is still one cause.
  const merged = cluster(groups, [{ key: (group) => sameCause(group, causes), min: MIN_GROUPS.cause }]).map((parts) =>
    parts.flat()
  );
  // In a table of cases some values recur by chance. Only a frequent one among few is a cause of its own.
  const shape = (frequent: number) => (group: Failure[]) => {
    const cause = causes.get(group[0])!;
    const isFrequent = group.length >= frequent && group.every((failure) => causes.get(failure) === cause);
    const isScattered = group.some((failure) => formatPlace(failure) !== formatPlace(group[0]));
    return at(group[0], isFrequent || isScattered ? `=${cause}` : maskValues(cause));
  };
  const tables = cluster(merged, [{ key: shape(Infinity), min: MIN_GROUPS.shape }, {
    key: shape(FREQUENT),
    min: MIN_GROUPS.shapeIfRare,
  }]).map((parts) => parts.flat());
  // Cases that go through two assertions would give two rows with the same message and examples.
  const opening = ([first, second]: Failure[]) =>
    second ? `${first.phase} ${causes.get(first)}` : at(first, causes.get(first)!);
  // An error may be a second one of a test, or come after it.
  const areTests = hasOneFailureEach(report) && !(report.counts?.errors ?? report.counts?.error);
  const rows = cluster(tables, [{ key: opening, min: 2 }]).map((parts) => toRow(parts.flat(), areTests, caps));
  return { noun: "failure", labelColumn: "id", rows };
}

function sameCause(group: Failure[], causes: Map<Failure, string>): string {
  const cause = causes.get(group[0])!;
  return group.every((failure) => causes.get(failure) === cause) ? cause : `${formatPlace(group[0])} ${cause}`;
}

/** What tells one cause from another. */
function causeLines(failure: Failure): string[] {
  const { message, file, details = [], diff = [], output = [], causes = [] } = failure;
  const root = causes.at(-1);
  const own = isDump(failure) ? `${message.slice(0, WRAPPER.start)}…` : message;
  // A test program that only "Failed" tells why in what it printed.
  if (!file && details.length + diff.length === 0 && ONLY_FAILED.test(message)) return [message, ...output];
  const rootLines = root ? [`caused by: ${root.message}`, ...root.details ?? []] : [];
  return [own, ...rootLines, ...details, ...distinctChanges(diff)];
}

function isDump({ message, causes }: Failure): boolean {
  return causes !== undefined && message.length > WRAPPER.chars;
}

function toRow(group: Failure[], areTests: boolean, caps: Caps): TableRow {
  const [first] = group;
  const shared = group.length > 1;
  // The place that tests share is their cause's.
  const place = shared ? first : testFrameOf(first) ?? first;
  const evidence = evidenceOf(first, place, shared, caps);
  const members = shared
    ? memberLines(group, evidence.length > 0, areTests, caps)
    : first.phase
    ? [`in ${first.phase}`]
    : [];
  const [who, ...values] = members.map((text) => ({ text, discount: EVIDENCE.members }));
  if (who && who.text.length <= caps.asideChars) who.discount = EVIDENCE.fewMembers;
  return {
    loc: formatPlace(place),
    label: labelOf(group, areTests),
    msg: isDump(first) ? clip(first.message, caps.asideChars) : first.message,
    count: group.length,
    notes: [...who?.text ? [who] : [], ...evidence, ...values],
  };
}

/** A failure with pages as outlines, and with a message that starts on its second line moved up. */
function readable(failure: Failure, caps: Caps): Failure {
  const keepsMarkup = caps.details === Infinity || ABOUT_LOOKS.test(failure.message);
  const [details, output] = [failure.details, failure.output].map((lines = []) =>
    keepsMarkup ? lines : outlinePages(lines)
  );
  const start = failure.message ? -1 : details.findIndex((line) => line.trim() !== "");
  return { ...failure, message: details[start] ?? failure.message, details: details.slice(start + 1), output };
}

/** The one test of a row, or how many it has. A test may fail several checks, and several may have one name. */
function labelOf(group: Failure[], areTests: boolean): string {
  const [first] = group;
  const tests = new Set(group.map(({ id, testFile }) => `${testFile} ${id}`)).size;
  if (tests === 1 && first.id === "" && group.length > 1) return `${group.length} failures`;
  if (tests === 1) return `${nameOf(first, first)}${group.length > 1 ? ` ×${group.length}` : ""}`;
  if (areTests && group.every(({ id }) => id)) return `${group.length} tests`;
  const named = new Set(group.flatMap(({ id, testFile }) => id ? `${testFile} ${id}` : [])).size;
  const counted = [...named > 0 ? [plural(named, "test")] : [], ...tests > named ? [plural(tests - named, "file")] : []]
    .join(" and ");
  return group.length > tests ? `${group.length} failures in ${counted}` : counted;
}

/** A test's name, with its file unless the row or the trace shows that. */
function nameOf({ id, testFile }: Failure, shown: Failure): string {
  return !testFile || isShown(testFile, shown) || namesFile(id, testFile)
    ? id
    : `${testFile}${id && testFile.endsWith(".py") && !id.includes(".") ? "::" : " "}${id}`.trim();
}

/** A dotted name of unittest's starts with its file's module, and a Java test's has its class. */
function namesFile(id: string, file: string): boolean {
  const javaClass = /(\w+)\.(?:java|kt)$/.exec(file)?.[1];
  return javaClass ? id.includes(`${javaClass}#`) : id.startsWith(file.replace(/py$/, "").replaceAll("/", "."));
}

function isShown(file: string, failure: Failure): boolean {
  return file === failure.file || Boolean(failure.frames?.some((frame) => frame.file === file));
}

/** A line that says who shares a cause, which is empty where the row does, and then what sets each test apart. */
function memberLines(group: Failure[], hasEvidence: boolean, areTests: boolean, caps: Caps): string[] {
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
  // A few tests may fail many checks each. They are all named, and their many places are counted.
  const ids = [...new Set(group.map(({ id }) => id))];
  const areFewTests = ids.length <= caps.names + 2 && !ids.includes("");
  const manyPlaces = areFewTests ? `at ${places.length} more places; ` : "";
  const elsewhere = places.length >= caps.names
    ? manyPlaces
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
