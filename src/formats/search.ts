import { madeRow } from "../lines/row.ts";
import type { Row } from "../lines/types.ts";
import { folderOf, sharedFolder } from "../report/places.ts";
import type { Plan, Segment } from "../shell/plan.ts";
import { cutMark } from "../text/clip.ts";

/** A hit in a longer line, such as one of a minified file, is cut around the match. */
const LONG_HIT_CHARS = 500;
const AROUND_MATCH = 100;
const MAX_MATCHES = 4;

/** How many lines of context may lead up to a hit. */
const MAX_CONTEXT = 100;

/** A result that would lose fewer characters than this keeps the form that its tool gave it. */
const WORTH_REGROUPING = 60;

/** A shared folder is said once where that saves this many characters, since it costs two lines. */
const WORTH_A_FOLDER = 24;

/** No space, and none of the marks that the regrouped form uses. */
const NAME = String.raw`[^\s:{}\x00-\x1f]`;
const HIT = new RegExp(String.raw`^(${NAME}{0,300}(?:\/${NAME}{1,200}|\.[A-Za-z]\w{0,9})):(?!:)`);
const PATH = new RegExp(String.raw`^${NAME}{0,400}\/${NAME}{1,200}$`);
const NUMBERED = /^\d+[:-]/;

/** A file's hits and lines of context, or a folder's names. */
interface Group {
  path: string;
  entries: string[];
}

/**
 * Says each path of a search once, above its hits, and each folder of a listing once. Every hit, number and name stays
 * in its order. With `mayCut`, a very long hit is cut. Undefined where nothing is gained.
 *
 * @example
 * ```
 * /app/src/{
 * cart.ts
 * 12:  const total = 0;
 * 40:  return total;
 * util/{dates.ts money.ts}
 * }
 * ```
 */
export function regroup(rows: readonly Row[], plan: Plan, mayCut: boolean): { rows: Row[]; cut: boolean } | undefined {
  const searches = plan.segments.filter(({ kind }) => kind === "search");
  const namesPaths = searches.some(printsPaths);
  const lists = plan.segments.some(({ kind }) => kind === "listing");
  const isAlone = plan.segments.every(({ kind }) => kind !== "program");
  const literals = mayCut && isAlone ? searches.flatMap(literalsOf) : [];
  const short = rows.map((row) => cutHit(row, literals));

  const regrouped = groupRows(short, namesPaths, lists);
  const size = (some: readonly Row[]) => some.reduce((sum, { raw }) => sum + raw.length, 0);
  const cut = short.some((row, index) => row !== rows[index]);
  return size(rows) - size(regrouped) >= WORTH_REGROUPING ? { rows: regrouped, cut } : undefined;
}

/** The same for the text of an agent's own search or listing tool. Nothing is cut. */
export function regroupText(text: string): string {
  const rows = text.split("\n").map((line) => ({
    ...madeRow(line, { stream: "stdout", first: 1, last: 1 }),
    raw: `${line}\n`,
  }));
  return groupRows(rows, true, true).map(({ raw }) => raw).join("").slice(0, -1);
}

function groupRows(rows: readonly Row[], hasHits: boolean, hasPaths: boolean): Row[] {
  const regrouped: Row[] = [];
  for (let at = 0; at < rows.length;) {
    const stretch = (hasHits && readHits(rows, at)) || (hasPaths && readPaths(rows, at));
    if (!stretch) regrouped.push(rows[at++]);
    else {
      const text = inSharedFolder(stretch.groups, stretch.show);
      regrouped.push({ ...madeRow(text, rows[at], rows[stretch.end - 1]), kind: "source", raw: `${text}\n` });
      at = stretch.end;
    }
  }
  return regrouped;
}

interface Stretch {
  groups: Group[];
  end: number;
  show(group: Group): string;
}

/** A row that is exactly its line of stdout, or else undefined. */
function lineAt(rows: readonly Row[], at: number): string | undefined {
  const row = rows[at];
  return row?.stream === "stdout" && !row.latin1 && row.raw.endsWith("\n") ? row.raw.slice(0, -1) : undefined;
}

function readHits(rows: readonly Row[], start: number): Stretch | undefined {
  const groups: Group[] = [];
  let end = start;
  for (let line; (line = lineAt(rows, end)) !== undefined; end++) {
    const group = groups.at(-1);
    if (group && line === "--") group.entries.push(line);
    else {
      const path = group && isLineOf(group.path, line) ? group.path : pathOfNextHit(rows, end);
      if (path === undefined) break;
      if (path !== group?.path) groups.push({ path, entries: [] });
      groups.at(-1)!.entries.push(line.slice(path.length));
    }
  }
  return end > start + 1 ? { groups, end, show: showHits } : undefined;
}

function isLineOf(path: string, line: string): boolean {
  // `a.py-old/b.py:3:x` is no line of context in a.py.
  return line.startsWith(`${path}:`) ||
    (line.startsWith(`${path}-`) && !/^-[^\s\d]\S*:\d+:/.test(line.slice(path.length)));
}

/** A dash may be part of a name, so the path of a line of context is learnt from the hit that it leads up to. */
function pathOfNextHit(rows: readonly Row[], start: number): string | undefined {
  const first = lineAt(rows, start)!;
  const mayBeContext = /^\S{1,300}-/.test(first);
  for (let at = start + 1, line; mayBeContext && at < start + MAX_CONTEXT && (line = lineAt(rows, at)); at++) {
    if (line.slice(0, 2) !== first.slice(0, 2)) break;
    const path = HIT.exec(line)?.[1];
    if (path && isLineOf(path, first)) return path;
  }
  return HIT.exec(first)?.[1];
}

/** A line without a number keeps its colon or dash, by which it is told from a path. */
function showHits({ path, entries }: Group): string {
  if (entries.length === 1 || /^[\d-]/.test(path)) {
    return entries.map((entry) => entry === "--" ? entry : path + entry).join("\n");
  }
  const isNumbered = (entry: string) => NUMBERED.test(entry.slice(1)) && /[:-]/.exec(entry.slice(1))![0] === entry[0];
  return [path, ...entries.map((entry) => isNumbered(entry) ? entry.slice(1) : entry)].join("\n");
}

function readPaths(rows: readonly Row[], start: number): Stretch | undefined {
  const groups: Group[] = [];
  let end = start;
  for (let line; (line = lineAt(rows, end)) !== undefined && PATH.test(line); end++) {
    const folder = folderOf(line);
    if (folder !== groups.at(-1)?.path) groups.push({ path: folder, entries: [] });
    groups.at(-1)!.entries.push(line.slice(folder.length));
  }
  return end > start + 1 ? { groups, end, show: showNames } : undefined;
}

function showNames({ path, entries }: Group): string {
  return entries.length === 1 || path === ""
    ? entries.map((name) => path + name).join("\n")
    : `${path}{${entries.join(" ")}}`;
}

/** The groups, with the folder that all of them lie in said once around them. */
function inSharedFolder(groups: readonly Group[], show: (group: Group) => string): string {
  const folder = sharedFolder(groups.map(({ path }) => path));
  // A name that starts with a digit or a dash would read as a hit.
  const isClear = groups.every(({ path }) => !/^[\d-]/.test(path.slice(folder.length)));
  if (folder.length * (groups.length - 1) < WORTH_A_FOLDER || !isClear) return groups.map(show).join("\n");
  const inside = groups.map((group) => show({ ...group, path: group.path.slice(folder.length) }));
  return [`${folder}{`, ...inside, "}"].join("\n");
}

const VALUED_FLAG = /^(?:-[ABCmfgtTd]|--(?:include|exclude(?:-dir)?|glob|type|max-count|context))$/;

function operandsOf({ call }: Segment): { patterns: string[]; paths: string[] } {
  const args = call.slice(call.findIndex((word) => /^(?:[efz]?grep|rg|ag|ack)$/.test(word)) + 1);
  const patterns = args.filter((_, at) => args[at - 1] === "-e" || args[at - 1] === "--regexp");
  const operands = args.filter((arg, at) => {
    return !arg.startsWith("-") && !patterns.includes(arg) && !VALUED_FLAG.test(args[at - 1] ?? "");
  });
  return patterns.length > 0
    ? { patterns, paths: operands }
    : { patterns: operands.slice(0, 1), paths: operands.slice(1) };
}

/** A search of one file prints that file's lines alone, whatever they look like. */
function printsPaths(search: Segment): boolean {
  const [program, ...args] = search.call;
  if (args.some((arg) => arg === "--no-filename" || (program !== "rg" && /^-[a-zA-Z]*h/.test(arg)))) return false;
  const { paths } = operandsOf(search);
  const isOneFile = paths.length === 1 && /^[^*?$]*\.\w+$/.test(paths[0]);
  return !isOneFile || /^(?:git|find|xargs)$/.test(program) || args.some((arg) => /^-[a-zA-Z]*H/.test(arg));
}

/** The longest plain text in each branch of a search's patterns. A pattern is never run, as it could take very long. */
function literalsOf(search: Segment): string[] {
  return operandsOf(search).patterns.flatMap((pattern) => pattern.split(/\\?\|/)).flatMap((branch) => {
    const pieces = branch.replace(/\\[a-zA-Z]|\[[^\]]*\]|\{[\d,]*\}|.[*?]/g, "\0").split(/[\0\\.^$()+]/);
    return pieces.sort((a, b) => b.length - a.length)[0].toLowerCase() || [];
  });
}

/** Keeps a long line's start, which holds its path and its number, and the text around its first matches. */
function cutHit(row: Row, literals: readonly string[]): Row {
  if (row.text.length <= LONG_HIT_CHARS || literals.length === 0 || row.latin1 || row.open) return row;
  const line = row.prefix + row.text;
  const lower = line.toLowerCase();
  const matches: [number, number][] = [];
  for (const literal of literals) {
    let at = lower.indexOf(literal);
    for (let count = 0; at >= 0 && count < MAX_MATCHES; count++, at = lower.indexOf(literal, at + AROUND_MATCH)) {
      matches.push([at - AROUND_MATCH, at + literal.length + AROUND_MATCH]);
    }
  }
  const head = (HIT.exec(line)?.[0].length ?? 0) + AROUND_MATCH / 2;
  // Without a match it is not known which part the agent was looking for.
  if (matches.length === 0) return row;
  let text = line.slice(0, head);
  let end = head;
  for (const [from, to] of [...matches.sort(([a], [b]) => a - b), [line.length, line.length]]) {
    const gap = from - end;
    text += gap > AROUND_MATCH ? cutMark(gap) + line.slice(from, to) : line.slice(end, to);
    end = Math.max(end, to);
  }
  text = text.toWellFormed();
  return text === line ? row : { ...row, prefix: "", text, raw: `${text}\n` };
}
