import { clip, cutMark } from "../text/clip.ts";

/** What stands before the second of two values: on its own line, or on the line of the first. */
const LABEL = /^(?:[\w ]{1,24}[:=] +|[-+] *)/;
const BETWEEN =
  /[,;]? (?:but )?(?:want(?:ed)?|got|[Ww]as|expected|actual|!==?|===?|is not equal to|to (?:be|equal)):? /g;

/** Losing the middle of a line that is only a little too long would save next to nothing. */
const WORTH_CLIPPING = 1.5;

/** The second value's first characters find the first value. Each keeps its edge, and a context around a difference. */
const PROBE = 8;
const EDGE = 80;
const CONTEXT = 40;
const MAX_DIFFERENCES = 5;

/** Clips the lines that are well over `max`. Of two long values it keeps the places where they differ. */
export function clipValues(lines: readonly string[], max: number): string[] {
  const clipped = [...lines];
  for (let at = 0; at < lines.length; at++) {
    const [line, next = ""] = [lines[at], lines[at + 1]];
    if (line.length <= max * WORTH_CLIPPING) continue;
    const pair = next.length > max && compare(line, next, LABEL.exec(next)?.[0].length ?? 0);
    if (pair) {
      clipped.splice(at, 2, ...pair);
      at++;
    } else clipped[at] = compareHalves(line) ?? clip(line, max);
  }
  return clipped;
}

function compareHalves(line: string): string | undefined {
  const offCentre = ({ index }: RegExpExecArray) => Math.abs(index - line.length / 2);
  const [between] = [...line.matchAll(BETWEEN)].sort((a, b) => offCentre(a) - offCentre(b));
  return between && compare(line.slice(0, between.index), line.slice(between.index), between[0].length)?.join("");
}

/** Both texts around their differences, if the value at `start` in the second also begins in the first. */
function compare(first: string, second: string, start: number): [string, string] | undefined {
  const firstStart = first.indexOf(second.slice(start, start + PROBE));
  if (firstStart < 0 || firstStart > first.length / 2) return undefined;
  const length = Math.min(first.length - firstStart, second.length - start);
  const offsets: number[] = [];
  for (let at = 0; at <= length && offsets.length < MAX_DIFFERENCES; at++) {
    if (first[firstStart + at] === second[start + at]) continue;
    offsets.push(at);
    at += CONTEXT - 1;
  }
  return [keepAround(first, firstStart, offsets), keepAround(second, start, offsets)];
}

function keepAround(text: string, start: number, offsets: number[]): string {
  let end = Math.min(start, 4 * EDGE) + EDGE;
  let kept = text.slice(0, end);
  for (const centre of [...offsets.map((offset) => start + offset), text.length]) {
    const gap = centre - CONTEXT - end;
    if (gap > CONTEXT) kept += cutMark(gap);
    kept += text.slice(gap > CONTEXT ? end + gap : end, centre + CONTEXT);
    end = Math.max(end, centre + CONTEXT);
  }
  return kept.toWellFormed();
}
