/** The lower-case words of a name or a sentence: `dropHTTPTable2` has drop, http, table and 2. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ");
  return spaced.toLowerCase().match(/[a-z\u00c0-\uffff]+|\d+/g) ?? [];
}
