import { tryParse } from "../../src/formats/json/values.ts";
import type { Dice } from "./dice.ts";
import { mutate } from "./mutate.ts";

const ODD_VALUES: unknown[] = [
  ...[undefined, null, true, false, 0, -1, 1.5, 1e300, "", "7", "__proto__", "a\nb: 1", "\ud800"],
  ...[[], [null], [[]], [7], {}, { toString: 1 }],
];

/** Damages JSON so that it mostly stays JSON: values go missing, change their type or come from elsewhere. */
export function reshape(text: string, others: readonly string[], dice: Dice): string {
  const root = [tryParse(text)];
  if (root[0] === undefined || dice.below(4) === 0) return mutate(text, others, dice);
  for (let count = 1 + dice.below(3); count > 0; count--) {
    const [holder, key] = dice.pick(placesIn(root));
    const [donor, donorKey] = dice.pick(placesIn([tryParse(dice.pick(others))]));
    const value = holder[key];
    const damaged = typeof value === "string" ? mutate(value, others, dice) : [value];
    holder[key] = dice.pick([structuredClone(dice.pick(ODD_VALUES)), donor[donorKey], damaged]);
  }
  return JSON.stringify(root[0]) ?? "";
}

function placesIn(holder: unknown): [holder: Record<string, unknown>, key: string][] {
  if (typeof holder !== "object" || holder === null) return [];
  return Object.entries(holder).flatMap((
    [key, value],
  ) => [[holder as Record<string, unknown>, key], ...placesIn(value)]);
}
