import type { Evidence } from "../rank/excerpt.ts";

/** One cause, with its evidence. */
export interface TableRow {
  loc: string;
  /** A failure's test, or a diagnostic's code. */
  label: string;
  msg: string;
  notes: Evidence[];
  /** How many failures or diagnostics it stands for. */
  count: number;
}

export interface Table {
  noun: "failure" | "error" | "warning" | "note";
  labelColumn: "id" | "code";
  rows: TableRow[];
}

/** How much of each kind of evidence one row shows. */
export interface Caps {
  frames: number;
  details: number;
  diff: number;
  output: number;
  lineChars: number;
  /** The characters of a statement, and of an error that only wraps the root cause. */
  asideChars: number;
  /** Tests that are named, and differing values that are shown, for one cause. */
  names: number;
  /** Places that are listed for one error, and for one warning. */
  errorPlaces: number;
  warningPlaces: number;
  /** Errors that are listed for one row, where their messages differ in a value. */
  errorVariants: number;
}

export function defaultCaps(frames: number): Caps {
  return {
    frames,
    details: 30,
    diff: 40,
    output: 12,
    lineChars: 1000,
    asideChars: 200,
    names: 8,
    errorPlaces: 60,
    warningPlaces: 12,
    errorVariants: 200,
  };
}

export const NO_CAPS = Object.fromEntries(Object.keys(defaultCaps(0)).map((key) => [key, Infinity])) as unknown as Caps;
