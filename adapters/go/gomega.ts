import { appendTo } from "../../src/collections.ts";
import { dedent } from "../kit/mod.ts";

const ERROR_HEADING = /^(?:Unexpected error:|Expected success, but got an error:)$/;
const ADDRESS = / \| 0x[\da-f]+(?=>)/g;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
/** What is left of a struct's dump without its strings, if it holds nothing else. */
const SCAFFOLD = /^(?:\w+: |<[^<>]+>|[{}, ])*$/;
const JSON_START = "    <string>: ";
const JSON_MATCHER = "to match JSON of";
const JSON_MEMBER = /^\s*("(?:[^"\\]|\\.)*"): /;
/** A comparison up to this length is put on one line. */
const SHORT_MESSAGE = 120;
const FEW_LINES = 2;

/** Takes what says nothing out of the lines of a Gomega failure. Any other message stays as it is. */
export function condenseGomega(lines: readonly string[]): { message: string; details: string[] } {
  const [message, ...details] = withoutEqualJson(withoutErrorDump(lines));
  const joined = [message, ...details].map((text) => text.trim()).join(" ");
  const isComparison = message === "Expected" && details.length <= 3 && /^(?:not )?to /.test(details[1] ?? "") &&
    details.every((text, index) => index === 1 || /^ {4}<.*\S$/.test(text));
  return isComparison && joined.length <= SHORT_MESSAGE ? { message: joined, details: [] } : { message, details };
}

/** An error is printed as its type with an address, its message, and its fields, which often repeat the message. */
function withoutErrorDump(printed: readonly string[]): readonly string[] {
  const heading = printed.findIndex((text) => ERROR_HEADING.test(text));
  if (heading < 0) return printed;
  const lines = printed.map((text, index) => index > heading ? text.replace(ADDRESS, "") : text);
  const start = lines.lastIndexOf("    {");
  const end = lines.lastIndexOf("    }");
  if (start <= heading + 2 || end < start) return lines;
  const said = lines.slice(heading + 2, start).join("\n");
  const repeats = lines.slice(start, end).every((text) =>
    SCAFFOLD.test(text.replace(QUOTED, "")) &&
    (text.match(QUOTED) ?? []).every((value) => said.includes(value.slice(1, -1)))
  );
  return repeats ? lines.toSpliced(start, end + 1 - start) : lines;
}

/** `MatchJSON` prints both documents whole, each in its own order of keys. */
function withoutEqualJson(lines: readonly string[]): readonly string[] {
  const middle = lines.indexOf(JSON_MATCHER);
  const start = lines.lastIndexOf("Expected", middle) + 1;
  if (middle < 0 || !lines[start].startsWith(JSON_START) || !lines[middle + 1]?.startsWith(JSON_START)) return lines;
  const after = lines.findIndex((text, index) => index > middle && !text.startsWith("    "));
  const end = after < 0 ? lines.length : after;
  const actual = dedent(lines.slice(start, middle));
  const expected = dedent(lines.slice(middle + 1, end));
  return [
    ...lines.slice(0, start),
    ...keepDifferences(actual, expected),
    JSON_MATCHER,
    ...keepDifferences(expected, actual),
    ...lines.slice(end),
  ];
}

/** The lines of a document that the other lacks, and the brackets around what either lacks. The rest is counted. */
function keepDifferences(document: readonly string[], otherDocument: readonly string[]): string[] {
  const root: Path = { children: new Map() };
  const own = locate(document, root);
  const other = locate(otherDocument, root);
  const changed = new Set([root]);
  for (const line of [...onlyIn(own, other), ...onlyIn(other, own)]) {
    for (let { path } = line; !changed.has(path); path = path.parent!) changed.add(path);
  }
  const kept: string[] = [];
  const equal: string[] = [];
  own.forEach(({ path }, index) => {
    if (!changed.has(path)) return equal.push(document[index]);
    const indent = equal[0]?.replace(/\S.*/, "");
    kept.push(...equal.length > FEW_LINES ? [`${indent}… ${equal.length} equal lines`] : equal, document[index]);
    equal.length = 0;
  });
  return [...kept, ...equal];
}

/** The way to a value, through keys and indexes. Two documents share one object for each way. */
interface Path {
  parent?: Path;
  children: Map<string, Path>;
}

/** A line of indented JSON. */
interface JsonLine {
  path: Path;
  text: string;
}

function locate(document: readonly string[], root: Path): JsonLine[] {
  const open: { path: Path; items: number }[] = [];
  return document.map((line) => {
    const text = line.trim().replace(/,$/, "");
    const parent = open.at(-1);
    let path = root;
    if (text === "}" || text === "]") path = open.pop()?.path ?? root;
    else if (parent) path = childOf(parent.path, JSON_MEMBER.exec(text)?.[1] ?? String(parent.items++));
    if (text.endsWith("{") || text.endsWith("[")) open.push({ path, items: 0 });
    return { path, text };
  });
}

function childOf(parent: Path, key: string): Path {
  if (!parent.children.has(key)) parent.children.set(key, { parent, children: new Map() });
  return parent.children.get(key)!;
}

function onlyIn(lines: readonly JsonLine[], others: readonly JsonLine[]): JsonLine[] {
  const known = new Map<Path, string[]>();
  for (const { path, text } of others) appendTo(known, path, text);
  return lines.filter(({ path, text }) => !known.get(path)?.includes(text));
}
