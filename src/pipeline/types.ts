import type { Ending, Piece, Row } from "../lines/types.ts";
import type { Report } from "../report/types.ts";
import type { JsonDocument } from "./json/json-document.ts";

/** What the pipeline knows of the run that it reads. */
export interface RunContext {
  /** The programs that produce the output, without their launchers. */
  calls: readonly (readonly string[])[];
  /** The folder that paths are shown relative to. */
  root?: string;
}

/** All that was found in the output that has not been printed yet. */
export interface Reading {
  /** What the reducer left of the unclaimed lines. */
  rows: Row[];
  reports: Report[];
  /** Each JSON document or stretch of JSON Lines. Only under `--format`; otherwise they are among the rows. */
  documents: JsonDocument[][];
  ending: Ending;
  /** The adapters that have taken lines. */
  adapters: string[];
  /** The last lines of the output, claimed or not. */
  tail: Row[];
  /** The level's rule did not apply, and how many lines `drop` patterns took out. */
  declined?: boolean;
  dropped?: number;
  /** The output held bytes that are not text, which only a report or a setting may change. */
  opaque: boolean;
  /** The characters released early, what that saved, and whether it left stdout in the middle of a line. */
  releasedChars: number;
  savedChars: number;
  midLine: boolean;
  /** The original of all this, unless it was too large to keep, and its size. */
  original: Piece[] | undefined;
  originalChars: number;
  /** Lines for stderr, which stand outside the guard but inside a budget. */
  notices: string[];
}

/** A reading that is ready to be shown. */
export interface Findings extends Reading {
  /** Short `key: text` lines of cartoon's own, shown after the reports. */
  remarks: Record<string, string>;
  /** The reports hold what the user asked for and the output lacks, so the guard has nothing to compare them with. */
  unguarded?: boolean;
  /** The command that shows the raw log. Without one, nothing is cut by default. */
  pointer?: string;
}
