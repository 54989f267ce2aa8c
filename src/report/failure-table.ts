import { outlinePages } from "../formats/dom.ts";
import { EVIDENCE } from "../rank/weights.ts";
import { clip } from "../text/clip.ts";
import { plural } from "../text/plural.ts";
import { causeLines, isDump } from "./cause.ts";
import { cluster } from "./cluster.ts";
import { evidenceOf, testFrameOf } from "./evidence.ts";
import { hasOneFailureEach } from "./headline.ts";
import { memberLines, nameOf, strayErrors } from "./members.ts";
import { formatPlace } from "./places.ts";
import type { Caps, Table, TableRow } from "./table.ts";
import type { Failure, Report } from "./types.ts";
import { maskNumbers, maskValues, withoutAddresses, withoutOwner } from "./values.ts";

/** A failure that is about the looks of a page needs its markup. */
const ABOUT_LOOKS = /class|style|snapshot|html/i;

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
  const strays = strayErrors({ ...report, failures });
  // Any other error may be a second one of a test, as in its teardown.
  const areTests = hasOneFailureEach(report) && (report.counts?.errors ?? report.counts?.error ?? 0) <= strays.size;
  const rows = cluster(tables, [{ key: opening, min: 2 }]).map((parts) => toRow(parts.flat(), areTests, strays, caps));
  return { noun: "failure", labelColumn: "id", rows };
}

function sameCause(group: Failure[], causes: Map<Failure, string>): string {
  const cause = causes.get(group[0])!;
  return group.every((failure) => causes.get(failure) === cause) ? cause : `${formatPlace(group[0])} ${cause}`;
}

function toRow(group: Failure[], areTests: boolean, strays: Set<Failure>, caps: Caps): TableRow {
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
    label: labelOf(group, areTests, strays),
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
function labelOf(group: Failure[], areTests: boolean, strays: Set<Failure>): string {
  const [first] = group;
  const tests = countTests(group);
  if (tests === 1 && first.id === "" && group.length > 1) return `${group.length} failures`;
  if (tests === 1) return `${nameOf(first, first)}${group.length > 1 ? ` ×${group.length}` : ""}`;
  const others = group.filter((failure) => !strays.has(failure));
  if (others.length < group.length) {
    const errors = plural(group.length - others.length, "error");
    return others.length > 0 ? `${countOf(others, areTests)} and ${errors}` : errors;
  }
  return countOf(group, areTests);
}

function countTests(group: Failure[]): number {
  return new Set(group.map(({ id, testFile }) => `${testFile} ${id}`)).size;
}

function countOf(group: Failure[], areTests: boolean): string {
  const tests = countTests(group);
  if (areTests && group.every(({ id }) => id)) return plural(group.length, "test");
  const named = new Set(group.flatMap(({ id, testFile }) => id ? `${testFile} ${id}` : [])).size;
  const counted = [...named > 0 ? [plural(named, "test")] : [], ...tests > named ? [plural(tests - named, "file")] : []]
    .join(" and ");
  return group.length > tests ? `${group.length} failures in ${counted}` : counted;
}
