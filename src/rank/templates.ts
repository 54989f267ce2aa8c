import { replaceRuns } from "../collections.ts";
import { anyOf } from "../text/any-of.ts";
import { MENTION } from "../text/matters.ts";
import type { LogLine } from "./log-line.ts";
import { type Family, Words } from "./shapes.ts";

const WILDCARD = "<*>";
/** A line of JSON, XML or a table with commas or tabs. Its values are what the reader came for. */
const DATA = anyOf(
  /^\s*(?:\{\s*["']|\[\s*[[{"']|(?:"[^"]{0,200}"|'[^']{0,200}')\s*(?::|,?$)|<\w[^<>]{0,300}>)/,
  /^[\s[(]*-?\d[\d\s.,eE+-]*[\])]*,?$/,
  /^[^\s,]{1,200}(?: [^\s,]{1,200}){0,3}(?:,(?! )[^,]*){2}|^[^\t]+\t[^\t]+\t/,
);

/** In each run of the lines that `isFree` picks, merges every family with `min` lines or more into one line. */
export function mergeNearDuplicates(
  lines: readonly LogLine[],
  isFree: (line: LogLine, index: number) => boolean,
  min: number,
): LogLine[] {
  return replaceRuns(lines, isFree, (run) => {
    if (run.length < 2) return run;
    const merged = new Map<Family | number, LogLine | undefined>();
    for (const line of run) {
      const { row } = line;
      const key = keyOf(line);
      const template = merged.get(key);
      if (!merged.has(key)) merged.set(key, { ...line, row: { ...row, kind: "edited" } });
      else if (template?.row.stream === row.stream) {
        template.members += line.members;
        template.differs |= line.differs;
        template.row.last = row.last;
      } else merged.set(key, undefined);
    }
    for (const [key, line] of merged) {
      if (!line || line.members < min || !hasTemplate(line)) merged.delete(key);
    }
    return run.flatMap((line) => {
      const template = merged.get(keyOf(line));
      return !template ? line : template.index === line.index ? template : [];
    });
  });
}

/** Whether a line may merge only with those that differ in nothing but their time, as failures do. */
export function keepsValues({ trouble, level }: LogLine): boolean {
  return trouble >= MENTION || level !== undefined;
}

function keyOf(line: LogLine): Family | number {
  return keepsValues(line) ? line.message : line.family;
}

/** Data has no template. Nor has a list of paths, which have nothing in common but their form. */
function hasTemplate(line: LogLine): boolean {
  const { row, family, differs } = line;
  if (keepsValues(line)) return true;
  if (row.derived || DATA.test(row.text)) return false;
  return (family.plain & ~differs) !== 0 && /\p{L}/u.test(withWildcards(row.text, differs)) || !/\p{L}/u.test(row.text);
}

/** A merged line's text: what its lines share, and their count. */
export function templateText(line: LogLine): string {
  const { row: { text }, differs, members } = line;
  return `${keepsValues(line) ? text : withWildcards(text, differs)} (×${members})`;
}

function withWildcards(text: string, differs: number): string {
  const { count, starts, ends } = new Words().read(text);
  let template = "";
  let from = 0;
  for (let slot = 0; slot < count; slot++) {
    if (!(differs >> slot & 1)) continue;
    template += text.slice(from, starts[slot]) + WILDCARD;
    from = ends[slot];
  }
  return template + text.slice(from);
}
