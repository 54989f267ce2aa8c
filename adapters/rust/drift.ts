// Two long `Debug` values in which a field differs all the way through, as spans and ids do that `PartialEq` ignores.
import { groupBy } from "../../src/collections.ts";
import { diffLines } from "../../src/formats/diff.ts";

/** Shorter values are shown whole. */
const LONG_VALUE = 1500;
/** A field whose numbers differ in this many places drifts. */
const MIN_DRIFT = 4;
const MAX_DRIFTING_FIELDS = 6;
const MAX_CHANGED_PARTS = 24;
/** After an element of a list or a field of a struct. */
const SEAM = /(?<=,) /;
/** A string is matched so that its digits are not taken for numbers. */
const STRING_OR_NUMBER = /"(?:[^"\\]|\\.){0,300}"|\b(?:0x[\da-f]+|\d+(?:\.\d+)?)\b/g;
/** The brackets that follow a field depend on where it stands. */
const AFTER_FIELD = /(?: [ \]}),]{0,200}|,)$/;

/** A part of the left value and its counterpart. One that only one side has lacks the other. */
interface Pair {
  left?: string;
  right?: string;
}

/**
 * A diff of what else differs, with `…` for the drifting numbers, and a note that counts each such field. Undefined
 * where nothing else differs, since the drift is then the failure, and where too much does.
 */
export function diffBesideDrift(left: string, right: string): { diff: string[]; notes: string[] } | undefined {
  if (Math.min(left.length, right.length) < LONG_VALUE) return undefined;
  const pairs = pairParts(left.split(SEAM), right.split(SEAM));
  const renumbered = pairs.filter(({ left, right }) => left && right && left !== right && /\w: /.test(left));
  const fields = [...groupBy(renumbered, ({ left }) => maskNumbers(fieldOf(left!))).values()]
    .filter(({ length }) => length >= MIN_DRIFT);
  if (fields.length === 0 || fields.length > MAX_DRIFTING_FIELDS) return undefined;

  const drifting = new Set(fields.flat());
  const diff = pairs.flatMap((pair) => drifting.has(pair) ? ` ${maskNumbers(pair.left!)}` : toDiff(pair));
  const changed = diff.filter((line) => !line.startsWith(" ")).length;
  if (changed === 0 || changed > MAX_CHANGED_PARTS) return undefined;
  const notes = fields.map(({ length, 0: { left, right } }) =>
    `also differs in ${length} places, first as \`${fieldOf(left!)}\` and \`${fieldOf(right!)}\``
  );
  return { diff, notes };
}

/** Aligns the parts by all but their numbers. */
function pairParts(left: readonly string[], right: readonly string[]): Pair[] {
  let [atLeft, atRight] = [0, 0];
  return diffLines(left.map(maskNumbers), right.map(maskNumbers)).map(([sign]) => ({
    left: sign === "+" ? undefined : left[atLeft++],
    right: sign === "-" ? undefined : right[atRight++],
  }));
}

function toDiff({ left, right }: Pair): string[] {
  if (left === right) return [` ${left}`];
  return [...left === undefined ? [] : [`-${left}`], ...right === undefined ? [] : [`+${right}`]];
}

function maskNumbers(part: string): string {
  return part.replace(STRING_OR_NUMBER, (text) => text.startsWith('"') ? text : "…");
}

function fieldOf(part: string): string {
  return part.replace(AFTER_FIELD, "");
}
