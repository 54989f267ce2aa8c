// A server chooses its names, and a project its servers'. Neither may start a line or an item in what we print.
import { printable } from "../text/printable.ts";

/** A text with its line breaks and control characters written as escapes. */
export function asLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n").replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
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

const READS_FILE = /(?:^| )(?:cat|(?:read|get|view|open|show) (?:\w+ )?(?:files?|notebook)(?: contents?)?)$/;

/** Whether a tool's name says that its result is the text of a file. */
export function readsFile(tool: string): boolean {
  return READS_FILE.test(wordsOf(tool).join(" "));
}
