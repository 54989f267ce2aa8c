/** A command as one text, for patterns that a shell's `case` can test too: `tsc: -p . --watch `. */
export function commandLine(program: string, args: readonly string[]): string {
  return `${program}: ${args.join(" ")} `;
}

/** Whether a text fits one of the patterns, in which `*` stands for any text and all else for itself. */
export function fitsAny(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => {
    if (pattern[0] !== "*" && pattern[0] !== text[0]) return false;
    const [first, ...pieces] = pattern.split("*");
    const last = pieces.pop();
    if (last === undefined || !text.startsWith(first)) return text === pattern;
    let at = first.length;
    for (const piece of pieces) {
      const found = text.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return text.length - last.length >= at && text.endsWith(last);
  });
}
