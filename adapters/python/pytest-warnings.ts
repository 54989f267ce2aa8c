import type { Diagnostic } from "../types.ts";

const WARNING = /^ {2}((?:[A-Za-z]:)?[^\s:][^:]*):(\d+): (\w+): ?(.*)$/;
/** Above each warning stand the tests, files or places that raised it. */
const ORIGIN = /^(?:[^\s:]+::.+|\S+: \d+ warnings?|\S+\.py(?::\d+)?|<[^>]+>:\d+)$/;
const NOISE = /^-- Docs: https:|^ {2}(?:Enable tracemalloc to get|See https:\/\/docs\.pytest\.org\/)/;

/** Reads the warnings summary. */
export class Warnings {
  readonly diagnostics: Diagnostic[] = [];
  #details: string[] | undefined;

  read(text: string): boolean {
    const warning = this.#details ? null : WARNING.exec(text);
    if (warning) {
      const [, file, line, code, message] = warning;
      this.#details = [];
      this.diagnostics.push({ severity: "warning", file, line: Number(line), code, message, details: this.#details });
      return true;
    }
    if (this.#details && text.startsWith("  ")) {
      if (text.trim() !== "" && !NOISE.test(text)) this.#details.push(text.slice(2));
      return true;
    }
    if (text !== "") return ORIGIN.test(text) || NOISE.test(text);
    // The last line, indented further, is the source line that warned.
    if (/^ {2}\S/.test(this.#details?.at(-1) ?? "")) this.#details!.pop();
    this.#details = undefined;
    return true;
  }
}
