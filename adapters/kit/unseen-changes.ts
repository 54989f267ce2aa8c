import { replaceRuns } from "../../src/collections.ts";
import type { Host, Line } from "../types.ts";

const CHANGED = /^\s*[-+]/;
/** Jest and Vitest show the changed characters in inverse, also in the middle of a code. */
const MARK_IN_CODE = /(?<=\\x1b\[[\d;?]{0,20})\\x1b\[7m([^\\]*)\\x1b\[27m/g;

/**
 * The texts of some lines. Where a diff takes a line out and puts its like in, the two differ in their escape codes.
 * Those are then the change, and are spelled out.
 */
export function textsShowingChanges(lines: readonly Line[], host: Host): string[] {
  return replaceRuns(lines, ({ text }) => CHANGED.test(text), (change) => {
    const texts = new Set(change.map(({ text }) => text));
    return change.map((line) => {
      const sign = CHANGED.exec(line.text)![0];
      const twin = `${sign.slice(0, -1)}${sign.endsWith("-") ? "+" : "-"}${line.text.slice(sign.length)}`;
      const spelled = texts.has(twin) ? host.withEscapeCodes?.(line, sign.length) : undefined;
      return spelled ? { ...line, text: sign + spelled.replace(MARK_IN_CODE, "$1") } : line;
    });
  }).map(({ text }) => text);
}
