const LONG = 160;
/** After an element of a list, a field of a struct or a line of a string. */
const SEAM = /(?<=, |\\n)/;

/** Two long values that are mostly alike, as a diff of their parts. Undefined where they read better as they are. */
export function diffValues(left: string, right: string): string[] | undefined {
  if (Math.min(left.length, right.length) < LONG) return undefined;
  const [a, b] = [left.split(SEAM), right.split(SEAM)];
  const mark = (sign: string, parts: string[]) => parts.map((part) => sign + part.replace(/(?<=,) $/, ""));
  let diff: string[];
  if (a.length === b.length) {
    diff = a.flatMap((part, at) => part === b[at] ? mark(" ", [part]) : [...mark("-", [part]), ...mark("+", [b[at]])]);
  } else {
    const shorter = Math.min(a.length, b.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && a[head] === b[head]) head++;
    while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
    diff = [
      ...mark(" ", a.slice(0, head)),
      ...mark("-", a.slice(head, a.length - tail)),
      ...mark("+", b.slice(head, b.length - tail)),
      ...mark(" ", a.slice(a.length - tail)),
    ];
  }
  const changed = diff.filter((line) => !line.startsWith(" ")).length;
  return changed > 0 && changed <= Math.min(12, diff.length / 3) ? diff : undefined;
}
