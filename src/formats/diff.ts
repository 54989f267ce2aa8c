// Diffs, made and read. A line of one starts with `-`, `+` or a space.
import { groupBy } from "../collections.ts";

/** Two stretches with more pairs of lines than this are not searched for what they have in common. */
const MAX_PAIRS = 1 << 20;
/** Shorter values read better whole, and so do values with more changed parts. */
const LONG_VALUE = 160;
const MAX_CHANGED_PARTS = 12;
/** After an element of a list, a field of a struct or a line of a string. */
const SEAM = /(?<=, |\\n)/;

/** A sign at the start of a line, or behind a gutter of line numbers or a tree's rule. */
const SIGN = /^(?:[\d ]{0,16}[│┃|] {0,3})?([-+])(?!-{2}|\+{2})/;
/** Bare brackets name nothing, and a branch of a tree starts another part of the message. */
const NO_CONTEXT = /^ *(?:Object |Array )?[[\]{}()]+,?$|^[├└]/;
/** A key whose value follows on later lines, or an element whose attributes do. */
const OPENS_KEY = /^ *(?:["']?[\w$@-]{1,60}["']?[:=] ?(?:\w{1,40} )?[[{(]|<[\w.:-]{1,60})$/;

/** The whole diff of two texts, from their lines. */
export function diffLines(before: readonly string[], after: readonly string[]): string[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    ...marked(" ", before.slice(0, head)),
    ...align(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
    ...marked(" ", before.slice(before.length - tail)),
  ];
}

/** Two long values that are mostly alike, as a diff of their parts. Undefined where they read better as they are. */
export function diffValues(left: string, right: string): string[] | undefined {
  if (Math.min(left.length, right.length) < LONG_VALUE) return undefined;
  const diff = diffLines(left.split(SEAM), right.split(SEAM)).map((line) => line.replace(/(?<=,) $/, ""));
  const changed = diff.filter((line) => !line.startsWith(" ")).length;
  return changed > 0 && changed <= Math.min(MAX_CHANGED_PARTS, diff.length / 3) ? diff : undefined;
}

function marked(sign: string, lines: readonly string[]): string[] {
  return lines.map((line) => sign + line);
}

/** A diff that keeps the longest common subsequence. Very long texts are compared line by line. */
function align(before: readonly string[], after: readonly string[]): string[] {
  if (before.length * after.length > MAX_PAIRS) {
    if (before.length !== after.length) return [...marked("-", before), ...marked("+", after)];
    return before.flatMap((line, at) => line === after[at] ? ` ${line}` : [`-${line}`, `+${after[at]}`]);
  }
  // common[i][j] is the number of lines that the texts share from before[i] and after[j] on.
  const common = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] = before[i] === after[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const diff: string[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    if (before[i] === after[j]) {
      diff.push(` ${before[i++]}`);
      j++;
    } else if (j === after.length || (i < before.length && common[i + 1][j] >= common[i][j + 1])) {
      diff.push(`-${before[i++]}`);
    } else diff.push(`+${after[j++]}`);
  }
  return diff;
}

/** Which lines of a diff are changes. Python's `?` lines point into one. */
export function changesOfDiff(diff: readonly string[]): boolean[] {
  return diff.map((line) => /^[-+?!]/.test(line));
}

/** Which lines of a message or a test's output are the changes of a diff in it. One sign alone may be a list's. */
export function changesInText(lines: readonly string[]): boolean[] {
  const signs = lines.map((line) => SIGN.exec(line.trimStart())?.[1]);
  const isDiff = signs.includes("-") && signs.includes("+");
  return signs.map((sign) => isDiff && sign !== undefined);
}

/** The stretches of changed lines, as their indices, by the change that they make at whatever depth. */
export function equalChanges(lines: readonly string[], changed: readonly boolean[]): Map<string, number[][]> {
  const stretches: number[][] = [];
  for (const index of lines.keys()) {
    if (changed[index] && !changed[index - 1]) stretches.push([]);
    if (changed[index]) stretches.at(-1)!.push(index);
  }
  return groupBy(stretches, (stretch) => withoutDepth(stretch.map((index) => lines[index])).join("\n"));
}

/** The changed lines of a diff, with each change once. One fault makes the same ones in snapshots of any size. */
export function distinctChanges(diff: readonly string[]): string[] {
  const changes = equalChanges(diff, diff.map((line) => /^[-+]/.test(line)));
  return [...changes.keys()].flatMap((change) => change.split("\n"));
}

/** Only the indentation that all lines share goes, since the change may be one of indentation. */
function withoutDepth(stretch: readonly string[]): string[] {
  const depth = stretch.reduce((least, line) => Math.min(least, line.slice(1).search(/\S|$/)), Infinity);
  return stretch.map((line) => depth > 1 ? line[0] + line.slice(depth) : line);
}

/** The lines that place the changes: one to either side, and the key that each stands under, as `"shipping": {`. */
export function contextOfChanges(lines: readonly string[], changed: readonly boolean[]): Set<number> {
  const context = new Set<number>();
  const open: { index: number; depth: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const depth = line.slice(1).search(/\S/);
    if (depth < 0) continue;
    while (open.length > 0 && open.at(-1)!.depth >= depth) open.pop();
    if (changed[index] && open.length > 0) context.add(open.at(-1)!.index);
    if ((changed[index - 1] || changed[index + 1]) && !NO_CONTEXT.test(line)) context.add(index);
    if (OPENS_KEY.test(line.slice(1))) open.push({ index, depth });
  }
  return context;
}
