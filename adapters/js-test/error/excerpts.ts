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
      if (start === 0 || !isQuotedLine(lines, start)) kept.push(lines[start]);
      end++;
    } else if (!run.some((line) => CARET.test(line) || MARKED.test(line))) {
      for (const line of run) kept.push(line);
    }
  }
  return kept;
}

/** Deno quotes one line between the message and the frames, and TypeScript one after its number. */
function isQuotedLine(lines: readonly string[], index: number): boolean {
  const [text, carets = "", next = ""] = lines.slice(index, index + 3);
  if (!CARET.test(carets)) return false;
  return carets.includes("~") ? /^\s*\d+ /.test(text) : /^\s+(?![-+] )\S/.test(text) && isFrame(next);
}
