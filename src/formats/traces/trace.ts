import type { Cause, Frame } from "../../report/types.ts";

/** An error with its stack, in any language. Its fields are those of a failure, so a reader can spread it into one. */
export interface Trace extends Cause {
  /** Innermost first. The dialect marks each as a library's or the project's. */
  frames: Frame[];
  /** The source of the innermost statement in the project's own code, where the trace shows it. */
  statement?: string[];
  /** The errors that led to this one. The root cause is the last. */
  causes?: Cause[];
}

/** A trace, and the index of the first line that is not part of it. */
export interface FoundTrace {
  trace: Trace;
  end: number;
}

/**
 * Reads the trace whose first line is `lines[start]`, if there is one. Every line before `end` is in the trace, or is
 * known to say nothing, as carets do. Each language's file exports one of these. `root` is the working folder.
 */
export type TraceReader = (lines: readonly string[], start: number, root?: string) => FoundTrace | undefined;
