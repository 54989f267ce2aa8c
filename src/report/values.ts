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

/** An address in memory, a test's own temporary folder, and the name of its snapshot. */
const ADDRESS =
  /(?<= at )0x[\da-f]{6,}|(?<=\w@)[\da-f]{6,8}\b|\/pytest-\d+\/[^\s/]{1,40}|\/tmp\/\.?tmp\w{6,10}|(?<=Snapshot `).{1,300}(?=` mismatched)/g;
/** A time, a duration, a local port, and the callers in a trace on one line. */
const INCIDENTAL =
  /\b\d\d:\d\d:\d\d(?:[.,]\d+)?|\b\d{1,12}(?:\.\d{1,12})? ?[mµn]?s\b|(?<=127\.0\.0\.1:|\[::1\]:)\d{5}\b|(?<=^at \S{1,300}:\d{1,7} ).*/g;

/** A message without what differs from test to test although the cause is the same. */
export function withoutAddresses(text: string): string {
  return text.replace(ADDRESS, "\0");
}

/** The same for a printed line, where a time is seldom the value that matters. */
export function gistOf(line: string): string {
  return withoutAddresses(line).replace(INCIDENTAL, "\0");
}

/** An attribute that a base class lacks is missed by each of its subclasses, under that one's name. */
const OWNER = /'(?!NoneType')\w{1,100}'(?= object has no attribute ')/;

export function withoutOwner(message: string): string {
  return message.replace(OWNER, "\0");
}
