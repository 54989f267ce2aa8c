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
