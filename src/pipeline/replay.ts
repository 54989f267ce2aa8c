import { allAdapters } from "../../adapters/mod.ts";
import type { AdapterEntry } from "../../adapters/types.ts";
import type { Settings } from "../config/settings.ts";
import { inChunks } from "../lines/line-splitter.ts";
import { joinPieces } from "../lines/row.ts";
import type { Report } from "../report/types.ts";
import type { Plan } from "../shell/plan.ts";
import { Pipeline } from "./pipeline.ts";
import { present } from "./present.ts";
import type { Reading } from "./types.ts";

/** A run that has ended, with all that it printed. */
export interface FinishedRun {
  plan: Plan;
  output: string;
  exit: number | undefined;
  root: string | undefined;
  userAdapters: readonly AdapterEntry[];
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

/** What is found in a finished run, before any of it is rendered. */
export async function readFinishedRun(
  { plan, output, exit, root, userAdapters }: Omit<FinishedRun, "pointer" | "remarks">,
  settings: Settings,
): Promise<Reading> {
  const adapters = allAdapters(userAdapters);
  const pipeline = await Pipeline.create({ ...settings, holdAll: true }, { plan, adapters, root });
  for (const bytes of inChunks(Buffer.from(output))) await pipeline.push("stdout", bytes);
  return pipeline.close({ exit });
}

/** What a finished run is shown as. Nothing is stored. `reduce`, `learn` and `discover` all come here. */
export async function replay(run: FinishedRun, settings: Settings): Promise<Replayed> {
  const { output, pointer, remarks = {} } = run;
  const reading = await readFinishedRun(run, settings);
  const shown = await present({ ...reading, remarks, pointer }, settings);
  return {
    text: shown === "original" ? output : joinPieces(shown),
    changed: shown !== "original",
    reports: reading.reports,
    adapters: reading.adapters,
  };
}
