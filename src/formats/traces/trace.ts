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

/** A stack on one line, innermost first. Beyond `most` calls, those before the outermost are counted. */
export function joinCalls(calls: readonly string[], most: number): string {
  const cut = calls.length - most;
  return (cut > 1 ? calls.toSpliced(most - 1, cut, `… ${cut} frames`) : calls).join(" < ");
}

/** The innermost frame in the project's own code. */
export function firstOwnFrame(frames: readonly Frame[]): Frame | undefined {
  return frames.find(({ library }) => !library);
}

const STACK_LINE = new RegExp(
  String
    .raw`^(?:\[\w+\] )?\s{0,40}(?:at \S|File "|from \S+:\d|#\d+ +\S|\d+: +\S|\.\.\. \d+ |Caused by|Suppressed:|Traceback ` +
    String
      .raw`|During handling|The above exception|goroutine \d|created by |stack (?:backtrace|traceback)|--- End of )` +
    String.raw`|^\s{1,40}[^\s:]{1,300}:\d+`,
);

/** Whether a line is a frame or a heading of a stack trace, in any of the common languages. */
export function isStackLine(text: string): boolean {
  return STACK_LINE.test(text);
}
