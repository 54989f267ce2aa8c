const TROUBLE =
  /(?<![\w-])(?<!\b(?:0|no) )(?:error|fail(?:ed|ure|s)?|fatal|panic(?:ked)?|traceback|killed|aborted|denied|segmentation fault|timed out|not found)\b|\w(?:Error|Exception)\b|\bERR!/i;

/** Whether a line says that something went wrong. */
export function matters(text: string): boolean {
  return TROUBLE.test(text);
}
