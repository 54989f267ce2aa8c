import { hasPassed } from "../text/matters.ts";
import { type Entry, isQuiet, isRepetition, raise } from "./entry.ts";
import type { Outlook } from "./outlook.ts";
import { ORDINARY, TOP } from "./weights.ts";

/** A step further back is this many lines further from the end. */
const STEP_LINES = 10;

/** A little of the start of the output, and much of the start of a file, a JSON document or a line in parts. */
export function weighStarts(entries: readonly Entry[], { source }: Outlook): void {
  let start = source ? 0 : -1;
  entries.forEach((entry, at) => {
    const { derived, open, first, kind } = entry.row;
    if (
      (derived || open) && !source && entries[at - 1]?.row.last !== entry.row.last &&
      entries[at + 1]?.row.first === first
    ) {
      start = at;
    } else if (kind !== "source" && !source) start = -1;
    raise(entry, start < 0 ? Math.max(ORDINARY, 48 - 2 * at) : TOP.end + 2 - 50 * (at - start) / (at - start + 100));
  });
}

/** The lines that lead up to the end of a failed step or of the output. */
export function weighEnds(
  entries: readonly Entry[],
  { failed, source }: Outlook,
  failedStep: boolean,
  failedLane: boolean,
): void {
  // A CI job is long, and so is the way from a failure to the end of its step.
  const halfway = entries.at(-1)?.step.number || entries.at(-1)?.step.failure ? 40 : 6;
  const top = failed && !source ? TOP.end : TOP.end - 10;
  // Each stream, and each lane that failed, has an end of its own.
  const distances = new Map<unknown, number>();
  let exhausted: unknown;
  let ended: Entry["step"] | undefined;
  for (let at = entries.length - 1; at >= 0; at--) {
    const entry = entries[at];
    const { step, lane, row } = entry;
    if (step.failure > 0 && step !== ended && entry.index <= step.end) {
      ended = step;
      distances.clear();
      exhausted = undefined;
    }
    if (step !== entries[at + 1]?.step && step !== ended) {
      distances.forEach((far, track) => distances.set(track, far + STEP_LINES));
    }
    const own = failedLane && lane ? lane.failed ? lane : null : row.stream;
    if (own === exhausted) continue;
    const distance = distances.get(own) ?? 0;
    // What a job does after its last failed step is clearing up.
    if (distance >= (failedStep && !ended ? 2 : 15 * halfway)) {
      exhausted = own;
      continue;
    }
    const routine = isQuiet(entry) || isRepetition(entry) || hasPassed(row.text);
    const dull = entry.role === "preamble" ? 36 : routine && !source ? Math.min(12, 2 * distance + 2) : 0;
    raise(entry, top - 50 * distance / (distance + halfway) - dull);
    const length = row.omitted ? Math.min(halfway, 0.3 * (row.last - row.first)) : dull || entry.familiar ? 0.4 : 1;
    if (!entry.blank) distances.set(own, distance + length);
  }
}
