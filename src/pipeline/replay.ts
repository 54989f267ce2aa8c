import { ADAPTERS } from "../../adapters/mod.ts";
import type { AdapterEntry } from "../../adapters/types.ts";
import type { Settings } from "../config/settings.ts";
import { inChunks } from "../lines/line-splitter.ts";
import { joinPieces } from "../lines/row.ts";
import type { Report } from "../report/types.ts";
import type { Plan } from "../shell/plan.ts";
import { Pipeline } from "./pipeline.ts";
import { present } from "./present.ts";

/** A run that has ended, with all that it printed. */
export interface FinishedRun {
  plan: Plan;
  output: string;
  exit: number | undefined;
  root: string | undefined;
  pointer: string | undefined;
  /** Lines that would stand above the pointer. */
  remarks?: Record<string, string>;
}

export interface Replayed {
  text: string;
  changed: boolean;
  reports: Report[];
  /** The names of the adapters that claimed a line. */
  adapters: string[];
}

/** What a finished run is shown as. Nothing is stored. `reduce`, `learn` and `discover` all come here. */
export async function replay(
  { plan, output, exit, root, pointer, remarks = {} }: FinishedRun,
  chosen: Settings,
  userAdapters: readonly AdapterEntry[] = [],
): Promise<Replayed> {
  const settings = { ...chosen, holdAll: true };
  const adapters = userAdapters.length > 0 ? [...userAdapters, ...ADAPTERS] : ADAPTERS;
  const pipeline = await Pipeline.create(settings, { plan, adapters, root });
  for (const bytes of inChunks(Buffer.from(output))) await pipeline.push("stdout", bytes);
  const reading = await pipeline.close({ exit });
  const shown = await present({ ...reading, remarks, pointer }, settings);
  return {
    text: shown === "original" ? output : joinPieces(shown),
    changed: shown !== "original",
    reports: reading.reports,
    adapters: reading.adapters,
  };
}
