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
  const own = locate(document);
  const other = locate(otherDocument);
  const changed = [...onlyIn(own, other), ...onlyIn(other, own)];
  const paths = new Set(changed.flatMap(({ path }) => path.map((_, index) => path.slice(0, index + 1).join("\n"))));
  const kept: string[] = [];
  const equal: string[] = [];
  own.forEach(({ path }, index) => {
    if (path.length > 0 && !paths.has(path.join("\n"))) return equal.push(document[index]);
    const indent = equal[0]?.replace(/\S.*/, "");
    kept.push(...equal.length > FEW_LINES ? [`${indent}… ${equal.length} equal lines`] : equal, document[index]);
    equal.length = 0;
  });
  return [...kept, ...equal];
}

/** A line of indented JSON, with the keys and indexes that lead to its value. */
interface JsonLine {
  path: string[];
  identity: string;
}

function locate(document: readonly string[]): JsonLine[] {
  const open: { path: string[]; items: number }[] = [];
  return document.map((line) => {
    const text = line.trim().replace(/,$/, "");
    const parent = open.at(-1);
    let path: string[] = [];
    if (text === "}" || text === "]") path = open.pop()?.path ?? [];
    else if (parent) path = [...parent.path, JSON_MEMBER.exec(text)?.[1] ?? String(parent.items++)];
    if (text.endsWith("{") || text.endsWith("[")) open.push({ path, items: 0 });
    return { path, identity: [...path, text].join("\n") };
  });
}

function onlyIn(lines: readonly JsonLine[], others: readonly JsonLine[]): JsonLine[] {
  const known = new Set(others.map(({ identity }) => identity));
  return lines.filter(({ identity }) => !known.has(identity));
}
