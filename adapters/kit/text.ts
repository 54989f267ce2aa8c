import type { Host, Line } from "../types.ts";

const GUTTER = /^ {0,12}(?:[>❯] {0,8})?\d{0,7} {0,3}[|│┃](?: |$)/;
const CARETS = /^[\s|│]*[\^~][\s\^~-]*$/;

/** Whether a line is part of a source excerpt: behind a line-number gutter, or nothing but carets. */
export function isCodeFrame(text: string): boolean {
  return GUTTER.test(text) || CARETS.test(text);
}

/** Reads `1 failed, 75 passed` and its like into counts, in the order given. */
export function parseCounts(text: string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const [, count, word] of text.matchAll(/(?<![\d.])(\d{1,15}) ([a-z]+)/gi)) {
    counts[word.toLowerCase()] = Number(count);
  }
  return counts;
}

/** Up to `most` of the unclaimed lines directly before the one being read, in the order in which they were printed. */
export function linesBefore(host: Host, most = Infinity): Line[] {
  const lines: Line[] = [];
  for (const line of host.before()) {
    lines.push(line);
    if (lines.length === most) break;
  }
  return lines.reverse();
}

/** Claims the lines directly before the one being read, for as long as they match. */
export function claimBefore(host: Host, pattern: RegExp): void {
  for (const line of host.before()) {
    if (!pattern.test(line.text)) return;
    host.claim(line);
  }
}

/** Divides a message's lines at the unified diff that starts with the line `heading`. */
export function takeDiff(lines: readonly string[], heading: string): { details: string[]; diff?: string[] } {
  const start = lines.indexOf(heading);
  if (start < 0) return { details: [...lines] };
  const after = lines.findIndex((text, index) => index > start && !/^[-+ @\\]/.test(text));
  const end = after < 0 ? lines.length : after;
  return { details: lines.toSpliced(start, end - start), diff: lines.slice(start, end) };
}
