import type { Line, Stream } from "../../adapters/types.ts";

export type { Stream };

/** How a run ended. Both are unknown for a log that is only read. */
export interface Ending {
  exit?: number;
  signal?: string;
  /** The command goes on, and a hook has been given its output so far. */
  goesOn?: boolean;
}

/** The container, build step or task that printed a line. The lines of several may be interleaved. */
export interface Origin {
  name: string;
  /** It is one package's script under turbo or `pnpm -r`. */
  isTask: boolean;
  /** The folder that it runs in, where the prefix tells. */
  folder?: string;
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
  origin?: Origin;
  /** It was printed in red. */
  red?: boolean;
  /** The markers of Travis or GitLab that a terminal would have erased from it. */
  marker?: string;
  /** Its importance, where the reducer has weighed it. */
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
