import { indentOf } from "../indentation.ts";

const ONE_LINE_LEGEND = /^\s*\+ (?:actual - expected|expected - actual)(?= \.\.\. Lines skipped$|$)/;
const MINUS_LEGEND = /^\s*- (Expected|Snapshot)(?: +- \d+)?$/;
const PLUS_LEGEND = /^\s*\+ (Received)(?: +\+ \d+)?$/;
const COMPARISON = /\bexpected |[!=]==? /;

export interface Comparison {
  /** The lines that are not part of a diff. */
  text: string[];
  /** What the signs mean, which differs from runner to runner. */
  legend?: string;
  diff?: string[];
}

/** Separates a message from its diff. A second diff is the runner's own view of the same two values. */
export function splitDiff(lines: readonly string[]): Comparison {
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
    for (const line of body.slice(end)) text.push(line);
  }
  const [first] = diffs;
  const values = first.diff.map((line) => /^[-+] ?(.*)$/.exec(line)?.[1]);
  return values.length <= 2 && statesValues(text.join("\n"), values) ? { text } : { text, ...first };
}

/** Whether a message compares these very values, so that they need no lines of their own. */
export function statesValues(message: string, values: readonly (string | undefined)[]): boolean {
  return COMPARISON.test(message) && values.every((value) => {
    if (!value) return false;
    const quoted = /^"(.*)"$/.exec(value)?.[1];
    return `${message}\n`.includes(`'${quoted ?? value}'`) ||
      ` ${message.replaceAll("\n", " ")} `.includes(` ${value} `);
  });
}

function legendAt(lines: readonly string[], index: number): string | undefined {
  const minus = MINUS_LEGEND.exec(lines[index]);
  const plus = minus && PLUS_LEGEND.exec(lines[index + 1] ?? "");
  return plus ? `- ${minus[1]} + ${plus[1]}` : ONE_LINE_LEGEND.exec(lines[index])?.[0].trim();
}
