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
