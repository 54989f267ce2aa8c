import { isFrame } from "./frame.ts";

const GUTTER = /^ {0,24}(?:> {1,8})?(?:\d{1,7} {0,2})?\|(?: |$)|^\d{1,7}: /;
const CARET = /^ *(?:\| *)?[\^~]+ *$/;
const MARKED = /^ *> +\d+ \|/;

/** Takes out quoted source. Without a caret or a marked line, text with a gutter may be a table in a message. */
export function withoutExcerpts(lines: readonly string[]): string[] {
  const kept: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (end < lines.length && (GUTTER.test(lines[end]) || CARET.test(lines[end]))) end++;
    const run = lines.slice(start, end);
    if (run.length === 0) {
      // Deno quotes one line, without a gutter, between the message and the frames.
      const quoted = start > 0 && CARET.test(lines[start + 1] ?? "") && isFrame(lines[start + 2] ?? "");
      if (!quoted || !/^\s/.test(lines[start]) || /^\s*[-+] /.test(lines[start])) kept.push(lines[start]);
      end++;
    } else if (!run.some((line) => CARET.test(line) || MARKED.test(line))) {
      for (const line of run) kept.push(line);
    }
  }
  return kept;
}
