import type { Row } from "../lines/types.ts";
import type { LogLevel } from "../text/log-level.ts";
import { type Family, isOdd, MANY } from "./families.ts";
import type { Lane, Step } from "./steps.ts";

/** A row with what is known of it. */
export interface Entry {
  row: Row;
  /** Its position among the rows that were read. */
  index: number;
  /** A grade of `troubleIn`. */
  trouble: number;
  level: LogLevel | undefined;
  blank: boolean;
  /** Its near-duplicates, its position among them from 1, and the slots in which it differs from the first. */
  family: Family;
  nth: number;
  differs: number;
  /** A hash of what it says, timestamps aside, and how often that has been said up to here. */
  message: number;
  times: number;
  /** How many rows it stands for, where it is a template. */
  members: number;
  step: Step;
  lane: Lane | undefined;
  /** What a CI service says itself: a step's name, the script that it echoes, or that the step has failed. */
  role: "heading" | "preamble" | "verdict" | undefined;
  /** It matches a `keep` pattern. */
  pinned: boolean;
  /** The last passing run printed it too. */
  familiar: boolean;
  /** No rule of the aggressive tier may touch it. */
  guarded: boolean;
  /** Set by `weigh`. */
  weight: number;
}

/** Whether it is a logger's routine line. */
export function isQuiet({ level }: Entry): boolean {
  return level === "INFO" || level === "DEBUG";
}

/** Whether it is one of many lines that say much the same. */
export function isRepetition(entry: Entry): boolean {
  return entry.family.count >= MANY && !entry.blank && !isOdd(entry.family, entry.differs);
}

export function raise(entry: Entry, weight: number): void {
  if (weight > entry.weight) entry.weight = weight;
}
