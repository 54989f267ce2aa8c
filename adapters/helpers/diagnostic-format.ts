import type { Diagnostic, Host, Line, Reader } from "../types.ts";
import { isCodeFrame } from "./code-frame.ts";
import { DiagnosticReader } from "./diagnostic-reader.ts";

/** A tool that prints each diagnostic on one line, perhaps with follow-up lines. */
export interface DiagnosticFormat {
  tool: string;
  /** Each has the group `message`, and any of `file`, `line`, `column`, `severity` and `code`. */
  patterns: RegExp[];
  /** Follow-up lines that belong to the diagnostic before them. The group `detail` is kept, or else the whole line. */
  detail?: RegExp;
  /** Lines that say nothing. Source excerpts and blank lines after a diagnostic need no mention. */
  noise?: RegExp;
  /** The closing line. The group `verdict` is shown when there are no diagnostics. */
  summary?: RegExp;
}

/** Turns the named groups of a match into a diagnostic. Without a severity it is an error. */
export function toDiagnostic(groups: Record<string, string | undefined>): Diagnostic {
  const { file, line, column, severity = "error", code, message = "" } = groups;
  return {
    severity: /^[ef]/i.test(severity) ? "error" : /^w/i.test(severity) ? "warning" : "note",
    file,
    line: line === undefined ? undefined : Number(line),
    column: column === undefined ? undefined : Number(column),
    code,
    message,
  };
}

/** Makes an adapter's `createReader` from a declaration. */
export function diagnosticFormat(format: DiagnosticFormat): (host: Host) => Reader {
  return () => new FormatReader(format);
}

class FormatReader extends DiagnosticReader {
  readonly #format: DiagnosticFormat;

  constructor(format: DiagnosticFormat) {
    super(format.tool);
    this.#format = format;
  }

  read({ text }: Line): boolean {
    const { patterns, detail, noise, summary } = this.#format;
    const open = this.state === "running" ? this.diagnostics.at(-1) : undefined;
    const followUp = open && detail?.exec(text);
    if (followUp) {
      (open.details ??= []).push(followUp.groups?.detail ?? text.trim());
      return true;
    }
    for (const pattern of patterns) {
      const groups = pattern.exec(text)?.groups;
      if (!groups) continue;
      this.diagnostics.push(toDiagnostic(groups));
      this.state = "running";
      return true;
    }
    if (noise?.test(text) || (open && (text === "" || isCodeFrame(text)))) return true;
    this.state = "idle";
    const closing = summary?.exec(text);
    if (closing) this.close(this.diagnostics.length > 0 ? undefined : closing.groups?.verdict);
    return Boolean(closing);
  }
}
