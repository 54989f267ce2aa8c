import { isInstalled, withoutLibraryFrames } from "../../src/formats/traces/python.ts";
import { inPackage } from "../../src/report/normalize.ts";
import { maskNumbers } from "../../src/report/values.ts";
import type { Diagnostic } from "../types.ts";

/** The line that ends the warnings summary. */
export const DOCS_LINK = /^-- Docs: https?:\/\/docs?\.pytest\.org\//;

const WARNING = /^ {2}((?:[A-Za-z]:)?[^\s:][^:]*):(\d+): (\w+): ?(.*)$/;
/** Above each warning stand the tests, files or places that raised it. */
const ORIGIN = /^(?:[^\s:]+::.+|\S+: \d+ (?:warnings?|tests? with warnings?)|\S+\.py(?::\d+)?|<[^>]+>:\d+)$/;
const NOISE = /^ {2}(?:Enable tracemalloc to get|See https:\/\/docs\.pytest\.org\/)/;

/** Reads the warnings summary. */
export class Warnings {
  readonly #diagnostics: Diagnostic[] = [];
  /** The first of a library's warnings that differ only in numbers, such as a date, and how many others there are. */
  readonly #alike = new Map<string, { first: Diagnostic; others: number }>();
  #details: string[] | undefined;
  /** The first test above the warning at hand. */
  #test: string | undefined;

  /** Whether a line can be part of the summary. */
  static holds(text: string): boolean {
    return text === "" || text.startsWith("  ") || ORIGIN.test(text);
  }

  read(text: string): boolean {
    const warning = this.#details ? null : WARNING.exec(text);
    if (warning) {
      const [, file, line, code, message] = warning;
      this.#details = [];
      this.#diagnostics.push({ severity: "warning", file, line: Number(line), code, message });
      return true;
    }
    if (this.#details && text.startsWith("  ")) {
      if (text.trim() !== "" && !NOISE.test(text)) this.#details.push(text.slice(2));
      return true;
    }
    if (text === "") this.#close();
    else if (!ORIGIN.test(text)) return DOCS_LINK.test(text) || NOISE.test(text);
    else if (text.includes("::")) this.#test ??= text;
    return true;
  }

  finish(): Diagnostic[] {
    this.#close();
    for (const { first, others } of this.#alike.values()) {
      if (others > 0) first.details!.push(`… ${others} more with other numbers`);
    }
    this.#alike.clear();
    return this.#diagnostics;
  }

  #close(): void {
    const [warning, details, test] = [this.#diagnostics.at(-1), this.#details, this.#test];
    this.#details = this.#test = undefined;
    if (!warning || !details) return;
    // The last line, indented further, is the source line that warned.
    if (/^ {2}\S/.test(details.at(-1) ?? "")) details.pop();
    warning.details = withoutLibraryFrames(details);
    warning.message ||= warning.details.shift()?.trim() ?? "";
    if (!isInstalled(warning.file!)) return;
    // The package tells whose warning it is, and the test how the project gets there.
    warning.file = inPackage(warning.file!);
    if (this.#countIfAlike(warning)) return;
    // One library's use of another's old names is not the test's doing.
    if (test && !warning.code!.endsWith("DeprecationWarning")) warning.details.push(test);
  }

  /** Takes the latest warning out where one like it came before, and returns whether it did. */
  #countIfAlike(warning: Diagnostic): boolean {
    const { file, line, code, message, details } = warning;
    const key = JSON.stringify([file, line, code, maskNumbers(message), details]);
    const alike = this.#alike.get(key);
    if (!alike) this.#alike.set(key, { first: warning, others: 0 });
    // The table counts those with the very same message.
    if (!alike || alike.first.message === message) return false;
    alike.others++;
    this.#diagnostics.pop();
    return true;
  }
}
