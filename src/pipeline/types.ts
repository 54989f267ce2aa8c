import type { AdapterEntry } from "../../adapters/types.ts";
import type { JsonDocument } from "../formats/json/json-document.ts";
import type { Ending, Piece, Row } from "../lines/types.ts";
import type { Report } from "../report/types.ts";
import type { Position } from "../route/readers.ts";
import type { Plan } from "../shell/plan.ts";
import type { Mode } from "./mode.ts";

/** What the pipeline knows of the run that it reads. */
export interface RunContext {
  plan: Plan;
  adapters: readonly AdapterEntry[];
  /** The folder that paths are shown relative to. */
  root?: string;
  /** How much memory parsed JSON may take. It is only asked for a large document. */
  jsonMemoryBytes?(): number;
}

/** Where a report's run stood. */
export interface Standing {
  /** Without it, the report stands at the end. */
  after?: Position;
  /** The run was still going on at the end of the output. */
  open?: boolean;
  /** It ran beside others, under a task runner. */
  inTask?: boolean;
}

/** All that was found in the output that has not been printed yet. */
export interface Reading {
  plan: Plan;
  mode: Mode;
  /** What the level has left of the unclaimed lines. */
  rows: Row[];
  reports: Report[];
  /** One for each report, in the same order. */
  standings: Standing[];
  /** Each JSON document or stretch of JSON Lines. Only under `--format`; otherwise they are among the rows. */
  documents: JsonDocument[][];
  ending: Ending;
  /** The adapters that have taken lines. */
  adapters: string[];
  /** The last lines of the output, claimed or not. */
  tail: Row[];
  /** How many lines `drop` patterns took out. */
  dropped?: number;
  /** Nothing in it is to change, unless a budget asks for a cut. */
  untouched: boolean;
  /** The original of all this, unless it was too large to keep, and its size. */
  original: Piece[] | undefined;
  originalChars: number;
  /** What has gone out already. */
  released: Released;
  /** Lines for stderr, which stand outside the guard but inside a budget. */
  notices: string[];
}

/** The text that went out before the end. */
export interface Released {
  chars: number;
  /** Something was left out of it, so the rest has to end with the pointer. */
  reduced: boolean;
  /** It left stdout in the middle of a line. */
  midLine: boolean;
}

/** A reading that is ready to be shown. */
export interface Findings extends Reading {
  /** Short `key: text` lines of cartoon's own, shown after the reports. */
  remarks: Record<string, string>;
  /** The reports hold what the user asked for and the output lacks, so the guard has nothing to compare them with. */
  unguarded?: boolean;
  /** The command that shows the raw log. Without one, nothing is cut by default. */
  pointer?: string;
  /** What is left to say of a report, where some of it went out before the end. */
  unsaid?(report: Report, standing?: Standing): Report | undefined;
}
