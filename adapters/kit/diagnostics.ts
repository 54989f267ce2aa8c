import type { Adapter, Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";
import { claimBefore, isCodeFrame, parseCounts } from "./text.ts";

/** A tool that prints each diagnostic on one line, perhaps with follow-up lines. */
export interface DiagnosticFormat {
  tool: string;
  /** Each has the group `message`, and any of `file`, `line`, `column`, `severity` and `code`. */
  patterns: RegExp[];
  /** Follow-up lines that belong to the diagnostic before them. The group `detail` is kept, or else the whole line. */
  detail?: RegExp;
  /** Lines that say nothing. Source excerpts and blank lines after a diagnostic need no mention. */
  noise?: RegExp;
  /** Noise that other programs print too. It is claimed only directly before a diagnostic or the summary. */
  lead?: RegExp;
  /** The closing line. The group `counts` is read as `2 errors, 1 warning`; `verdict` is shown without diagnostics. */
  summary?: RegExp;
}

/** Makes an adapter for a compiler or linter from its patterns. */
export function diagnostics(format: DiagnosticFormat): Adapter {
  return { createReader: (host) => new FormatReader(host, format) };
}

/** Makes an adapter that only removes lines which say nothing. Its entry needs a cue in each of them. */
export function noise(...patterns: RegExp[]): Adapter {
  const read = ({ text }: Line) => patterns.some((pattern) => pattern.test(text));
  return { createReader: () => ({ state: "idle", read, finish() {} }) };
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

/** Collects a tool's diagnostics, and makes a report of each run. For formats that a declaration cannot describe. */
export abstract class DiagnosticReader implements Reader {
  state: ReaderState = "idle";
  protected readonly host: Host;
  /** Those of the run being read. */
  protected diagnostics: Diagnostic[] = [];
  readonly #tool: string;

  constructor(host: Host, tool: string) {
    this.host = host;
    this.#tool = tool;
  }

  abstract read(line: Line): boolean;

  finish(): void {
    this.close();
  }

  /** Ends a run. One with neither a diagnostic nor a verdict gives no report. */
  protected close(verdict?: string, counts?: Record<string, number>): void {
    const { diagnostics } = this;
    if (verdict || counts || diagnostics.length > 0) {
      this.host.report({ tool: this.#tool, verdict, counts, diagnostics });
    }
    this.diagnostics = [];
    this.state = "idle";
  }
}

class FormatReader extends DiagnosticReader {
  readonly #format: DiagnosticFormat;

  constructor(host: Host, format: DiagnosticFormat) {
    super(host, format.tool);
    this.#format = format;
  }

  read({ text }: Line): boolean {
    const { patterns, detail, noise, lead, summary } = this.#format;
    const open = this.state === "running" ? this.diagnostics.at(-1) : undefined;
    const followUp = open && detail?.exec(text);
    if (followUp) {
      (open.details ??= []).push(followUp.groups?.detail ?? text.trim());
      return true;
    }
    for (const pattern of patterns) {
      const groups = pattern.exec(text)?.groups;
      if (!groups) continue;
      if (lead) claimBefore(this.host, lead);
      this.diagnostics.push(toDiagnostic(groups));
      this.state = "running";
      return true;
    }
    if (noise?.test(text) || (open && (text === "" || isCodeFrame(text)))) return true;
    this.state = "idle";
    const closing = summary?.exec(text);
    if (!closing) return false;
    if (lead) claimBefore(this.host, lead);
    const { verdict, counts } = closing.groups ?? {};
    this.close(this.diagnostics.length > 0 ? undefined : verdict, counts ? parseCounts(counts) : undefined);
    return true;
  }
}
