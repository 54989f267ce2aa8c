import type { Entry } from "./entry.ts";
import type { Outlook } from "./outlook.ts";
import { TOP } from "./weights.ts";
import { weighEnds, weighStarts } from "./weigh-ends.ts";
import { weighRarity } from "./weigh-rarity.ts";
import { weighTrouble } from "./weigh-trouble.ts";

/** What is taken off outside the step that failed, for each further step that failed, and in a lane that did not. */
const OFF = { step: 25, laterFailure: 6, lane: 20 };

/** Sets each entry's weight: by its trouble, its nearness to trouble and to the end, its rarity and its step. */
export function weigh(entries: readonly Entry[], outlook: Outlook): void {
  const failedStep = entries.some(({ step }) => step.failure > 0);
  const failedLane = entries.some(({ lane }) => lane?.failed);
  const openStep = outlook.unfinished ? entries.at(-1)?.step : undefined;

  function penalty({ step, lane, index }: Entry): number {
    const ofLane = failedLane && lane && !lane.failed ? OFF.lane : 0;
    if (!failedStep || step === openStep) return ofLane;
    const inside = step.failure > 0 && index <= step.end;
    return ofLane + (inside ? OFF.laterFailure * Math.min(2, Math.log2(step.failure)) : OFF.step);
  }

  for (const entry of entries) entry.weight = 0;
  weighTrouble(entries, penalty);
  weighRarity(entries, outlook);
  weighStarts(entries, outlook);
  weighEnds(entries, outlook, failedStep && !outlook.unfinished, failedLane);
  for (const entry of entries) {
    const { role, lane, step } = entry;
    if (role === "heading" && (lane ? lane.failed : step.failure > 0)) entry.weight = TOP.heading;
    entry.weight = Math.max(10, entry.weight - penalty(entry));
    if (role === "verdict") entry.weight = TOP.verdict - 8 * Math.min(5, Math.log2(step.failure || 1));
    else if (entry.familiar) entry.weight /= 10;
    if (entry.pinned) entry.weight = TOP.pinned;
  }
}
