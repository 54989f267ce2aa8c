import { DiagnosticReader, isCodeFrame, StatusLine, toDiagnostic } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";

const UNFORMATTED = /^\[warn\] (?<file>\S+)$/;
const SYNTAX_ERROR = /^\[error\] (?<file>\S.*?): (?<message>\w*Error: .+) \((?<line>\d+):(?<column>\d+)\)$/;
const SUMMARY = /^(?:\[warn\] Code style issues found in |Error occurred when checking code style in )/;
const UNCHANGED = /^\S.* \d+ms \(unchanged\)(?: \(cached\))?$/;
const CLEAN = "All matched files use Prettier code style!";
const ERROR = "[error] ";

/** Reads `prettier --check`, and counts the files that `prettier --write` left alone. */
export function createReader(host: Host): Reader {
  return new PrettierReader(host, "prettier");
}

class PrettierReader extends DiagnosticReader {
  readonly #status = new StatusLine(this.host);
  #unchanged = 0;
  #sawError = false;

  read(line: Line): boolean {
    const { text } = line;
    if (UNCHANGED.test(text)) {
      this.#unchanged++;
      this.#status.show(line, this.#unchanged > 1 ? `… ${this.#unchanged} files (unchanged)` : text);
      return false;
    }
    if (text === "Checking formatting...") {
      this.state = "running";
      return true;
    }
    if (this.state === "idle") return false;
    if (text !== CLEAN && !SUMMARY.test(text)) return this.#readFinding(text);
    const isTold = text === CLEAN || this.diagnostics.length > 0;
    // Prettier also says that all is well when it could read no file at all.
    this.close(text === CLEAN && !this.#sawError ? CLEAN : undefined);
    return isTold;
  }

  #readFinding(text: string): boolean {
    const unformatted = UNFORMATTED.exec(text)?.groups;
    const groups = unformatted ? { ...unformatted, message: "Code style issues" } : SYNTAX_ERROR.exec(text)?.groups;
    if (groups) this.diagnostics.push(toDiagnostic(groups));
    if (!text.startsWith(ERROR)) return Boolean(groups);
    this.#sawError = true;
    return Boolean(groups) || (this.diagnostics.length > 0 && isCodeFrame(text.slice(ERROR.length)));
  }
}
