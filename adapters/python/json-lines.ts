// The findings of ruff and mypy as JSON Lines.
import { DiagnosticReader, toDiagnostic } from "../kit/mod.ts";
import type { Adapter, Diagnostic, Host, Line } from "../types.ts";

interface RuffFinding {
  filename: string;
  location: { row: number; column: number };
  code: string | null;
  message: string;
}

interface MypyFinding {
  file: string;
  line: number;
  column: number;
  severity: string;
  code: string | null;
  message: string;
  hint: string | null;
}

export const ruff = jsonLines("ruff", '{"cell":', ({ filename, location, code, message }: RuffFinding) => ({
  ...toDiagnostic({ file: filename, code: code ?? undefined, message }),
  line: location.row,
  column: location.column,
}));

export const mypy = jsonLines("mypy", '{"file": ', ({ file, line, severity, code, message, hint }: MypyFinding) => ({
  ...toDiagnostic({ file, severity, code: code ?? undefined, message }),
  line: line > 0 ? line : undefined,
  details: hint?.split("\n"),
}));

/** A line that is not a whole finding is left as it is. */
function jsonLines<Finding>(tool: string, opening: string, convert: (finding: Finding) => Diagnostic): Adapter {
  class JsonLinesReader extends DiagnosticReader {
    read({ text }: Line): boolean {
      if (!text.startsWith(opening)) return false;
      try {
        const diagnostic = convert(JSON.parse(text));
        return diagnostic.message !== "" && this.diagnostics.push(diagnostic) > 0;
      } catch {
        return false;
      }
    }
  }
  return { createReader: (host: Host) => new JsonLinesReader(host, tool) };
}
