import { hasBudget } from "../config/default-settings.ts";
import type { Settings } from "../config/settings.ts";
import { SafeLevel } from "./safe-level.ts";
import type { LineReducer } from "./types.ts";

export type { LineReducer };

/** The reducer for a run's settings. Only what they ask for is loaded. */
export async function createLineReducer(settings: Settings): Promise<LineReducer> {
  if (!settings.project) return createReducer(settings);
  return (await import("./project-rules.ts")).withProjectRules(settings, settings.project, createReducer);
}

async function createReducer(settings: Settings): Promise<LineReducer> {
  const reducer = await createLevel(settings);
  return settings.drop.length > 0 ? new (await import("./drop-rules.ts")).DropRules(settings, reducer) : reducer;
}

async function createLevel(settings: Settings): Promise<LineReducer> {
  if (settings.level === "aggressive") return new (await import("./aggressive.ts")).AggressiveLevel(settings);
  if (settings.level === "fold") return new (await import("./fold.ts")).Fold(settings);
  return hasBudget(settings) ? new (await import("./ranked-lines.ts")).RankedLines(settings) : new SafeLevel();
}
