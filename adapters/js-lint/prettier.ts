import { isCodeFrame, toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Reader, Report } from "../types.ts";

const UNFORMATTED = /^\[warn\] (?<file>\S+)$/;
const SYNTAX_ERROR = /^\[error\] (?<file>\S.*?): (?<message>\w*Error: .+) \((?<line>\d+):(?<column>\d+)\)$/;
const SUMMARY = /^(?:\[warn\] Code style issues found in |Error occurred when checking code style in )/;
const CLEAN = "All matched files use Prettier code style!";
const ERROR = "[error] ";

/** Reads `prettier --check`. */
export function createReader(): Reader {
  const diagnostics: Diagnostic[] = [];
  let isChecking = false;
  let isClean = false;
  let sawError = false;

  function readFinding(text: string): boolean {
    const unformatted = UNFORMATTED.exec(text)?.groups;
    const groups = unformatted ? { ...unformatted, message: "Code style issues" } : SYNTAX_ERROR.exec(text)?.groups;
    if (groups) diagnostics.push(toDiagnostic(groups));
    if (!text.startsWith(ERROR)) return Boolean(groups);
    sawError = true;
    return Boolean(groups) || (diagnostics.length > 0 && isCodeFrame(text.slice(ERROR.length)));
  }

  return {
    get state() {
      return isChecking ? "running" : "idle";
    },
    read({ text }) {
      if (text === "Checking formatting...") return isChecking = true;
      if (!isChecking) return false;
      if (text !== CLEAN && !SUMMARY.test(text)) return readFinding(text);
      isChecking = false;
      isClean = text === CLEAN;
      return isClean || diagnostics.length > 0;
    },
    finish(): Report[] {
      if (diagnostics.length > 0) return [{ tool: "prettier", diagnostics, unfinished: isChecking }];
      // Prettier also says that all is well when it could read no file at all.
      return isClean && !sawError ? [{ tool: "prettier", verdict: CLEAN }] : [];
    },
  };
}
