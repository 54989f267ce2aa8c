// What Rust's assertion libraries print, as diffs.
import { diffValues } from "../../src/formats/diff.ts";
import type { Failure } from "../types.ts";
import { diffBesideDrift } from "./drift.ts";

const LEGEND = ["- left", "+ right"];

const SNAPSHOT_TITLE = /^━+ Snapshot Summary ━+$/;
const SNAPSHOT_ROW = /^[ \d]{6,16}│([ +-].*)?$/;
const SNAPSHOT_FRAMING = /^(?:[─━┈┬┴┼]{8,}$|Snapshot: |Stopped on the first failure\. )/;
const SNAPSHOT_SOURCE = /^Source: (.+):(\d+)$/;

const SNAPBOX_EXPECTED = /^(?:-{4} expected: |-{3} Expected$)/;
const SNAPBOX_ACTUAL = /^(?:\+{4} actual: |\+{3} Actual$)/;
/** A line behind its number on either side and its sign, or the mark for unchanged lines that were left out. */
const SNAPBOX_ROW = /^(?:[ \d]{4,7} [ \d]{4,7} ([-+|])(?: (.*))?| {10}⋮)$/;

/** A labelled value in the tree that the `predicates` crate prints for `assert_cmd`. */
const BRANCH = /^[├└]── ([\w ]+):(?: |$)/;
const BRANCH_LINE = /^[│ ] {3}/;

/** Takes the two sides of a failed comparison out of a panic's lines, where they are a diff or read better as one. */
export function takeComparison(lines: string[], message: string): string[] | undefined {
  const pretty = takeBelow(lines, lines.indexOf("Diff < left / right > :"), /^[ <>]/);
  if (pretty) return [...LEGEND, ...pretty.map((text) => text.replace(/^</, "-").replace(/^>/, "+"))];
  const snapbox = takeSnapboxDiffs(lines, message);
  if (snapbox.length > 0) return snapbox;
  if (/^Unexpected std(?:out|err), failed /.test(message)) return takeCommandDiff(lines, message);

  const left = lines.findIndex((text) => text.startsWith("left: "));
  if (left < 0 || !lines[left + 1]?.startsWith("right: ")) return undefined;
  // similar-asserts prints a diff below the two values.
  const similar = takeBelow(lines, lines.indexOf("Differences (-left|+right):"), /^[ +@-]/);
  const values = [lines[left].slice("left: ".length), lines[left + 1].slice("right: ".length)] as const;
  const plain = similar ?? diffValues(...values);
  const { diff, notes = [] } = plain ? { diff: plain } : diffBesideDrift(...values) ?? {};
  if (diff) lines.splice(left, 2, ...notes);
  return diff && [...LEGEND, ...diff];
}

/** Takes insta's summary out of what a test printed before its panic. */
export function takeSnapshot(output: string[]): Partial<Failure> | undefined {
  const start = output.findLastIndex((text) => SNAPSHOT_TITLE.test(text));
  if (start < 0) return undefined;
  const snapshot = { details: [] as string[], diff: [] as string[] };
  let found: Partial<Failure> = {};
  for (const text of output.splice(start).slice(1)) {
    const row = SNAPSHOT_ROW.exec(text);
    const [, file, line] = SNAPSHOT_SOURCE.exec(text) ?? [];
    if (row) snapshot.diff.push(row[1] ?? " ");
    else if (text === "-old snapshot" || text === "+new results") snapshot.diff.push(text);
    else if (file) found = { ...found, file, line: Number(line) };
    else if (text.startsWith("Expression: ")) found.statement = [text.slice("Expression: ".length)];
    else if (!SNAPSHOT_FRAMING.test(text)) snapshot.details.push(text);
  }
  return { ...found, ...snapshot };
}

/** snapbox prints a diff for each file that differs. The first one's heading may be the message. */
function takeSnapboxDiffs(lines: string[], message: string): string[] {
  const diff: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (!SNAPBOX_ACTUAL.test(lines[at]) || !SNAPBOX_EXPECTED.test(lines[at - 1] ?? message)) continue;
    // Headings count as changes in a diff, so they move there only to tell its files apart.
    if (at > 0) diff.push(...lines.splice(--at, 2));
    else at++;
    let end = at;
    for (let row; (row = SNAPBOX_ROW.exec(lines[end] ?? "")); end++) {
      const [, sign, text = ""] = row;
      diff.push(sign ? sign.replace("|", " ") + text : " ⋮");
    }
    lines.splice(at, end - at);
    at--;
  }
  return diff;
}

/** `assert_cmd` prints the stream that it checked twice, and the expected text once, beside their diff. */
function takeCommandDiff(lines: string[], message: string): string[] | undefined {
  const branch = (label: string) => lines.findIndex((text) => BRANCH.exec(text)?.[1] === label);
  const takeBranch = (label: string) => takeBelow(lines, branch(label), BRANCH_LINE);
  const stream = message.slice("Unexpected ".length, message.indexOf(","));
  const copy = lines.findIndex((text) => text.startsWith(`${stream}=`));
  if (copy < 0) return undefined;
  const first = lines[branch("var as str")]?.replace(BRANCH, "");
  const checked = new Set([first, ...takeBranch("var as str") ?? []].map((text) => text?.replace(BRANCH_LINE, "")));
  takeBranch("var");
  const diff = takeBranch("diff")?.map((text) => text.replace(BRANCH_LINE, "")).filter(Boolean);
  if (!diff) return undefined;
  takeBranch("original");
  const start = lines.indexOf(`${stream}=\`\`\``);
  const end = lines.indexOf("```", start);
  const isCopy = start >= 0 && end > start && lines.slice(start + 1, end).every((text) => checked.has(text));
  if (isCopy) lines.splice(start, end - start + 1);
  return diff;
}

/** Takes the line at `start` out, and the matching lines below it, which it returns. */
function takeBelow(lines: string[], start: number, pattern: RegExp): string[] | undefined {
  if (start < 0) return undefined;
  let end = start + 1;
  while (pattern.test(lines[end] ?? "")) end++;
  return lines.splice(start, end - start).slice(1);
}
