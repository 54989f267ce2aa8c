/** The lower-case words of a name or a sentence: `dropHTTPTable` has drop, http and table. */
export function wordsOf(text: string): string[] {
  return text.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])/g, " ").toLowerCase()
    .match(/[a-z\d\u00c0-\uffff]+/g) ?? [];
}
