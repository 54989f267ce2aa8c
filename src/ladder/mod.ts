import type { Settings } from "../pipeline/types.ts";
import { SafeTier } from "./safe-tier.ts";
import type { Ladder } from "./types.ts";

export type { Ladder };

/** The ladder for a level. */
export function createLadder(_settings: Settings): Promise<Ladder> {
  return Promise.resolve(new SafeTier());
}
