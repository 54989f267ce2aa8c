import type { Line, Stream } from "../../adapters/types.ts";
import type { Report } from "../report/types.ts";
import type { Tokenizer } from "../tokens/count-tokens.ts";
import type { JsonDocument } from "./json/json-document.ts";

export type { Stream };

export type Level = "safe" | "aggressive" | "fold";
export type Format = "auto" | "toon" | "json";

/** The `[tokenjuice]` section. */
export interface FoldSettings {
  minLines: number;
  headLines: number;
  tailLines: number;
  maxLineChars: number;
  minSavedChars: number;
  dedupe: boolean;
  stripAnsi: boolean;
  keepFailures: boolean;
  extraTools: string[];
}

/** How output is to be shown. */
export interface Settings {
  level: Level;
  format: Format;
  tokenizer: Tokenizer;
  /** The most frames that one failure shows. */
  traceLines: number;
  fold: FoldSettings;
  /** Unclaimed lines to leave out, and to keep whatever the level. */
  drop: RegExp[];
  keep: RegExp[];
  /** The lines of the last passing run, from `familiarLines`. They are the first to be cut. */
  familiar?: Pick<ReadonlySet<number>, "has" | "size">;
  /** Hard ceilings on all that is printed. `maxChars` is what an agent would show. */
  maxTokens?: number;
  maxChars?: number;
  /** Takes the place of `maxChars` where the command failed. */
  maxCharsOnFailure?: number;
  /** The output is only part of a run, with another program's exit status, so no adapter is asked. */
  fragment?: boolean;
  /** The output is the text of files: no line of it may be altered. */
  source?: boolean;
  /** The reader does not see a failed command's exit status unless the report states it. */
  stateExit?: boolean;
  /** The result is wanted in one piece, so nothing is released early. */
  holdAll?: boolean;
}

/** What the pipeline knows of the run that it reads. */
export interface RunContext {
  /** The programs that produce the output, without their launchers. */
  calls: readonly (readonly string[])[];
  /** The folder that paths are shown relative to. */
  root?: string;
}

/** How a run ended. Both are unknown for a log that is only read. */
export interface Ending {
  exit?: number;
  signal?: string;
}

/** A line on its way through the pipeline. */
export interface Row extends Line {
  /** Without line ending, escape codes, redraws and CI prefix. */
  text: string;
  /** What a CI service put before it. */
  prefix: string;
  /** As captured, line ending included. */
  raw: string;
  /** The first and last line of its stream's raw log that it stands for, from 1. */
  first: number;
  last: number;
  /**
   * - `plain`: as captured, but for its line ending.
   * - `edited`: cleaned, or made by cartoon.
   * - `source`: printed as `raw`, and never merged with another.
   */
  kind: "plain" | "edited" | "source";
  /** It was not UTF-8, and stands here a character for each byte. */
  latin1: boolean;
  /** It has no line ending: the last line, a prompt, or part of a very long line. */
  open: boolean;
  /** An adapter has taken it. */
  claimed: boolean;
  /** Its importance, where the ladder has weighed it. */
  weight?: number;
  /** It is one of several rows that all stand for the same lines, as when JSON is shown as a table. */
  derived?: boolean;
  /** It marks a gap. Of the lines in it, so many had each log level. */
  omitted?: Record<string, number>;
  /** A `drop` pattern matches it, but it stays if the run fails. */
  unwanted?: boolean;
}

/** Text to print. */
export interface Piece {
  stream: Stream;
  text: string;
  latin1?: boolean;
}

/** All that was found in the output that has not been printed yet. */
export interface Reading {
  /** What the ladder left of the unclaimed lines. */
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
  /** The output held bytes that are not text. */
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
