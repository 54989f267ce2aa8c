import type { Adapter, Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";
import { isCodeFrame, linesBefore } from "./text.ts";

export type Groups = Record<string, string | undefined>;

/** A regular expression, or something that matches as one does. */
export interface Pattern {
  exec(text: string): { groups?: Groups } | null;
  test(text: string): boolean;
}

const CARETS = /^ *\^[\^~]*(?: \.\.\.)?$/;
/** How many unknown lines may stand between a diagnostic and its heading or its carets. */
const REACH = 12;

/** A tool that prints each diagnostic on one line, perhaps with follow-up lines. */
export interface DiagnosticFormat {
  tool: string;
  /** Each has any of the groups `message`, `file`, `line`, `column`, `severity` and `code`. */
  patterns: Pattern[];
  /** The severity of a diagnostic that states none. The default is `error`. */
  severity?: Diagnostic["severity"];
  /** The tool's own words for severities, where their first letter does not tell. */
  severities?: Record<string, Diagnostic["severity"]>;
  /** A line above diagnostics that name no file. It gives them its groups, up to the next blank line. */
  heading?: Pattern;
  /**
   * Follow-up lines that belong to the diagnostic before them. The group `detail` is kept, or else the whole line. The
   * group `code` is its code, and `more` goes on with a text that the tool wrapped.
   */
  detail?: Pattern;
  /** A follow-up line that is continued by the next one, as `Did you mean:` is. */
  label?: RegExp;
  /** True where the tool quotes a line of source with no gutter, which shows only by the carets under it. */
  quotes?: boolean;
  /** What a build tool may put before each line. */
  prefix?: RegExp;
  /** Lines that say nothing. Source excerpts and blank lines after a diagnostic need no mention. */
  noise?: RegExp;
  /** Noise that other programs print too. It is claimed only next to a diagnostic or before the summary. */
  lead?: RegExp;
  /** The closing line. The group `counts` is read as `2 errors, 1 warning`; `verdict` is shown without diagnostics. */
  summary?: Pattern;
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
export function toDiagnostic(groups: Groups): Diagnostic {
  const { file, line, column, severity = "error", code, message = "" } = groups;
  return {
    severity: /^[ef]/i.test(severity) ? "error" : /^w/i.test(severity) ? "warning" : "note",
    file,
    line: line === undefined ? undefined : Number(line),
    column: column === undefined ? undefined : Number(column),
    code,
    message: message.trimEnd(),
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
  #heading: Groups | undefined;
  #label: string | undefined;
  /** The lines since the last that it claimed. */
  #unknown: Line[] = [];

  constructor(host: Host, format: DiagnosticFormat) {
    super(host, format.tool);
    this.#format = format;
  }

  read(line: Line): boolean {
    const { heading, quotes, noise } = this.#format;
    const text = this.#textOf(line);
    const claimed = this.#readFollowUp(text) || this.#readDiagnostic(text) || this.#readSummary(text) ||
      Boolean(noise?.test(text)) || this.#readExcerpt(text);
    if (claimed || heading?.test(text)) {
      this.#unknown = [];
      this.state = "running";
    }
    if (!claimed) this.#unknown.push(line);
    if (this.#unknown.length > (heading || quotes ? REACH : 0)) this.state = "idle";
    if (text === "") this.#heading = undefined;
    return claimed;
  }

  /** The diagnostic that the line being read may belong to. */
  get #open(): Diagnostic | undefined {
    return this.state === "running" && this.#unknown.length === 0 ? this.diagnostics.at(-1) : undefined;
  }

  #textOf({ text }: Line): string {
    return this.#format.prefix ? text.replace(this.#format.prefix, "") : text;
  }

  #readFollowUp(text: string): boolean {
    const open = this.#open;
    const label = this.#label;
    this.#label = open && this.#format.label?.test(text) ? text.trim() : undefined;
    if (!open || this.#label) return Boolean(open);
    const match = this.#format.detail?.exec(text);
    const { code, more, detail = text.trim() } = match?.groups ?? {};
    if (label) addDetail(open, `${label} ${text.trim()}`);
    else if (!match) return false;
    else if (code) open.code = code;
    else if (more === undefined) addDetail(open, detail.trimEnd());
    else if (open.details) open.details[open.details.length - 1] += ` ${more.trimEnd()}`;
    else open.message += ` ${more.trimEnd()}`;
    return true;
  }

  #readDiagnostic(text: string): boolean {
    const { patterns, heading, severity, severities = {} } = this.#format;
    for (const pattern of patterns) {
      const own = pattern.exec(text)?.groups;
      if (!own) continue;
      const needsHeading = heading !== undefined && !("file" in own);
      if (needsHeading) this.#findHeading(heading, text);
      if (needsHeading && !this.#heading) return false;
      this.#claimLead(this.host.before());
      const groups = { ...needsHeading && this.#heading, ...own };
      const stated = groups.severity ?? severity ?? "error";
      this.diagnostics.push(
        toDiagnostic({ ...groups, severity: Object.hasOwn(severities, stated) ? severities[stated] : stated }),
      );
      return true;
    }
    return false;
  }

  #findHeading(pattern: Pattern, text: string): void {
    const earlier = linesBefore(this.host, REACH + 1).reverse();
    const at = earlier.findIndex((line) => pattern.test(this.#textOf(line)));
    if (at < 0) return;
    this.#heading = pattern.exec(this.#textOf(earlier[at]))!.groups;
    this.#claimLead(earlier.slice(at + 1));
    this.host.claim(earlier[at]);
    // A diagnostic that starts with carets stands directly under its source.
    if (at === 1 && text.trimStart().startsWith("^")) this.host.claim(earlier[0]);
  }

  #claimLead(earlier: Iterable<Line>): void {
    const { lead } = this.#format;
    if (!lead) return;
    for (const line of earlier) {
      if (!lead.test(this.#textOf(line))) return;
      this.host.claim(line);
    }
  }

  #readSummary(text: string): boolean {
    const summary = this.#format.summary?.exec(text);
    if (!summary) return false;
    this.#claimLead(this.host.before());
    const { verdict, counts } = summary.groups ?? {};
    this.close(this.diagnostics.length > 0 ? undefined : verdict?.trim(), counts ? parsePhrases(counts) : undefined);
    return true;
  }

  #readExcerpt(text: string): boolean {
    if (this.state === "idle") return false;
    const last = this.diagnostics.at(-1);
    if (this.#unknown.length === 0) {
      return text === "" || (last !== undefined && (isCodeFrame(text) || Boolean(this.#format.lead?.test(text))));
    }
    if (!last || !this.#format.quotes || !CARETS.test(text)) return false;
    const texts = this.#unknown.map((line) => this.#textOf(line));
    const source = quotedLine(texts, text.indexOf("^"));
    for (const [index, detail] of texts.entries()) {
      if (index !== source && detail !== "") addDetail(last, detail.trim());
    }
    for (const line of this.#unknown) this.host.claim(line);
    return true;
  }
}

/** A message may start below the line that has its place. */
function addDetail(diagnostic: Diagnostic, text: string): void {
  if (diagnostic.message === "") diagnostic.message = text;
  else (diagnostic.details ??= []).push(text);
}

/** Which of the lines above carets is the source that they point into, or -1 where that is not certain. */
function quotedLine(lines: readonly string[], column: number): number {
  if (lines.length === 1) return 0;
  const fitting = [lines.length - 2, lines.length - 1].filter((index) => lines[index].length > column);
  const likely = fitting.length > 1 ? fitting.filter((index) => /^(?: {2}|\t)/.test(lines[index])) : fitting;
  return likely.length === 1 ? likely[0] : -1;
}

/** Reads `5 files reformatted, 1 file left unchanged`. */
function parsePhrases(text: string): Record<string, number> {
  return Object.fromEntries(
    [...text.matchAll(/(?<![\w.])(\d{1,12}) ([^,]+)/g)].map(([, count, words]) => [words, Number(count)]),
  );
}
