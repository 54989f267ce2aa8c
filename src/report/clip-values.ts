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
/** So many equal characters end a difference, which may be up to this long. */
const ANCHOR = 24;
const MAX_CHANGE = 120;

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
  const [inFirst, inSecond]: number[][] = [[], []];
  let [one, other] = [firstStart, start];
  for (; one <= first.length && other <= second.length && inFirst.length < MAX_DIFFERENCES; one++, other++) {
    if (first[one] === second[other]) continue;
    inFirst.push(one);
    inSecond.push(other);
    [one, other] = nextInStep(first, one, second, other) ?? [one + CONTEXT - 1, other + CONTEXT - 1];
  }
  return [keepAround(first, firstStart, inFirst), keepAround(second, start, inSecond)];
}

/** The nearest offsets from which both texts go on alike. A change of length would make all the rest look different. */
function nextInStep(first: string, one: number, second: string, other: number): [number, number] | undefined {
  const ahead = second.slice(other, other + MAX_CHANGE + ANCHOR);
  const matches = Array.from({ length: MAX_CHANGE }, (_, skipped) => {
    const anchor = first.slice(one + skipped, one + skipped + ANCHOR);
    return { skipped, found: anchor.length === ANCHOR ? ahead.indexOf(anchor) : -1 };
  }).filter(({ found }) => found >= 0);
  const [nearest] = matches.sort((a, b) => Math.max(a.skipped, a.found) - Math.max(b.skipped, b.found));
  return nearest && [one + nearest.skipped, other + nearest.found];
}

function keepAround(text: string, start: number, differences: number[]): string {
  let end = Math.min(start, 4 * EDGE) + EDGE;
  let kept = text.slice(0, end);
  for (const centre of [...differences, text.length]) {
    const gap = centre - CONTEXT - end;
    if (gap > CONTEXT) kept += cutMark(gap);
    kept += text.slice(gap > CONTEXT ? end + gap : end, centre + CONTEXT);
    end = Math.max(end, centre + CONTEXT);
  }
  return kept.toWellFormed();
}
