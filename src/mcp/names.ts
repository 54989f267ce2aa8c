// A server chooses its names, and a project its servers'. Neither may start a line or an item in what we print.

// deno-lint-ignore no-control-regex
const CONTROL = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]/g;

/** A text with its line breaks and control characters written as escapes. */
export function asLine(text: string): string {
  return text.replace(
    CONTROL,
    (character) => character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A name for a list that spaces separate, in quotes where it could be read as several, or as a heading. */
export function asWord(name: string): string {
  return asLine(/^$|^"|\s|:$/.test(name) ? JSON.stringify(name) : name);
}

/** The lower-case words of a name or a sentence: `dropHTTPTable2` has drop, http, table and 2. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ");
  return spaced.toLowerCase().match(/[a-z\u00c0-\uffff]+|\d+/g) ?? [];
}
