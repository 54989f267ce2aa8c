const GUTTER = /^ {0,24}(?:> {1,8})?(?:\d{1,7} {0,2})?\|(?: |$)|^\d{1,7}: /;
const CARET = /^ *(?:\| *)?[\^~]+ *$/;
const MARKED = /^ *> +\d+ \|/;

/** Takes out quoted source. Without a caret or a marked line, text with a gutter may be a table in a message. */
export function withoutExcerpts(lines: readonly string[]): string[] {
  const kept: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (end < lines.length && (GUTTER.test(lines[end]) || CARET.test(lines[end]))) end++;
    if (end === start) end++;
    const run = lines.slice(start, end);
    if (run.length === 1 && CARET.test(run[0])) {
      // TypeScript underlines a numbered line. A caret under anything but a diff is part of a message.
      if (run[0].includes("~") && /^\s*\d+ /.test(kept.at(-1) ?? "")) kept.pop();
      else if (!/^\s*[-+] /.test(kept.at(-1) ?? "- ")) kept.push(run[0]);
    } else if (!run.some((line) => CARET.test(line) || MARKED.test(line))) {
      for (const line of run) kept.push(line);
    }
  }
  return kept;
}
