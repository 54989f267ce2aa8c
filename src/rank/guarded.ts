import type { Entry } from "./entry.ts";
import { isStackLine } from "../text/is-stack-line.ts";
import { ALARM } from "../text/matters.ts";

const CONTEXT = 2;
/** The very same message is shown this often. After that it is repetition. */
export const SAME = 3;
/** A trace starts within this many lines of its error. */
const TRACE_REACH = 30;
const LOGGED = /\d\d:\d\d|level/;
const INDENTED_AFTER_TAG = /^\[\w+\] {2}/;

/** Marks what no rule may touch: errors and a logger's warnings, with their context and their whole stack trace. */
export function guarded(entries: readonly Entry[], failed: boolean): Uint8Array {
  const marks = new Uint8Array(entries.length);
  let context = 0, slack = 0, reach = 0, shown = false;
  entries.forEach((entry, at) => {
    const { level, row } = entry;
    // What a passing run printed too does not explain a failure, though a logger's record stays all the same.
    const notable = (level === "WARN" || level === "ERROR" || entry.trouble === ALARM) &&
      !(failed && entry.familiar && !LOGGED.test(row.text));
    if (entry.pinned || entry.role === "verdict") marks[at] = 1;
    if (row.omitted || entry.members > 1) context = slack = reach = 0;
    else if (notable) {
      reach = TRACE_REACH;
      shown = entry.times <= SAME;
      if (!shown) return;
      marks.fill(1, Math.max(0, at - CONTEXT), at + 1);
      context = CONTEXT;
      return;
    }
    if (context > 0 && context--) marks[at] = 1;
    if (reach === 0) return;
    if (isStackLine(row.text) || (level && INDENTED_AFTER_TAG.test(row.text))) {
      shown ||= entry.times === 1;
      reach = TRACE_REACH;
      // Python puts source and carets under a frame, and Go a function above the next.
      slack = shown ? CONTEXT + 1 : 0;
    } else if (level) slack = reach = 0;
    else reach--;
    if (slack > 0 && (entry.blank || slack--)) marks[at] = 1;
  });
  return marks;
}
