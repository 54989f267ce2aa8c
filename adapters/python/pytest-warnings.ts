import { isLibrary, withoutLibraryFrames } from "../../src/formats/traces/python.ts";
import type { Diagnostic } from "../types.ts";

const WARNING = /^ {2}((?:[A-Za-z]:)?[^\s:][^:]*):(\d+): (\w+): ?(.*)$/;
/** Above each warning stand the tests, files or places that raised it. */
const ORIGIN = /^(?:[^\s:]+::.+|\S+: \d+ warnings?|\S+\.py(?::\d+)?|<[^>]+>:\d+)$/;
const NOISE = /^-- Docs: https:|^ {2}(?:Enable tracemalloc to get|See https:\/\/docs\.pytest\.org\/)/;

/** Reads the warnings summary. */
export class Warnings {
  readonly diagnostics: Diagnostic[] = [];
  #details: string[] | undefined;
  /** The first test above the warning at hand. */
  #test: string | undefined;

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
    if (text === "") {
      if (this.#details) this.#close(this.diagnostics.at(-1)!, this.#details);
      this.#details = this.#test = undefined;
      return true;
    }
    if (!ORIGIN.test(text)) return NOISE.test(text);
    if (text.includes("::")) this.#test ??= text;
    return true;
  }

  #close(warning: Diagnostic, details: string[]): void {
    // The last line, indented further, is the source line that warned.
    if (/^ {2}\S/.test(details.at(-1) ?? "")) details.pop();
    warning.details = withoutLibraryFrames(details);
    if (!isLibrary(warning.file!)) return;
    // The package tells whose warning it is, and the test how the project gets there.
    warning.file = warning.file!.split(/(?:site|dist)-packages[\\/]/).at(-1);
    if (this.#test) warning.details.push(this.#test);
  }
}
