import type { Flags } from "./parse-flags.ts";
import { type FlagSpec, UsageError } from "./spec.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export const SINCE_FLAG: FlagSpec = { value: "AGE", help: "Only runs this recent: 7d, 24h, 30m" };

/** The time from which `--since` counts. */
export function since(flags: Flags): number {
  const age = flags.text("since");
  if (age === undefined) return 0;
  if (!/^\d+[smhdw]$/.test(age)) throw new UsageError(`--since takes an age such as 7d, 24h or 30m, not "${age}"`);
  return Date.now() - parseInt(age) * UNIT_MS[age.at(-1)!];
}
