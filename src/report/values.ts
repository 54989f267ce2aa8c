const NUMBER = /0x[\da-f]+|\d+(?:\.\d+)?/gi;
/** A quote behind a backslash is part of the string, unless the string would then have no end, as in `"C:\"`. */
const VALUE =
  /(?<!\w)b?'(?:(?:[^'\\\n]|\\.){0,200}|[^'\n]{0,200})'|"(?:(?:[^"\\\n]|\\.){0,200}|[^"\n]{0,200})"|`[^`\n]{0,200}`|‘[^’\n]{0,200}’|\b\d+(?:\.\d+)?\b/g;

export function maskNumbers(text: string): string {
  return text.replace(NUMBER, "\0");
}

/** A message without its quoted names and its numbers. */
export function maskValues(text: string): string {
  return text.replace(VALUE, "\0");
}

/** What `maskValues` takes out. */
export function valuesIn(text: string): string[] {
  return text.match(VALUE) ?? [];
}

/** A time, a local port, an address in memory, and the callers in a trace on one line. */
const INCIDENTAL =
  /\b0x[\da-f]{6,}|(?<=\w@)[\da-f]{6,8}\b|\b\d\d:\d\d:\d\d(?:[.,]\d+)?|(?<=127\.0\.0\.1:|\[::1\]:)\d{5}\b|(?<=^at \S{1,300}:\d{1,7} ).*/g;

/** A printed line without what differs from test to test although the cause is the same. */
export function gistOf(line: string): string {
  return line.replace(INCIDENTAL, "\0");
}
