import { sumCounts } from "../../src/report/headline.ts";
import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";

const PLACE = String.raw`(?<file>\S.*?)(?::(?<line>\d+):(?<column>\d+))?`;
const CATEGORY = String
  .raw`(?<code>(?:lint|assists?|internalError|fs|files|suppressions)/[\w/]+|parse|format|organizeImports|deserialize|configuration|project|plugin|check|lint|ci)`;
const HEADING = new RegExp(`^(?:${PLACE} )?${CATEGORY}(?: {1,2}[A-Z]{4,10} ?){0,3} ━{10,200}$`);
const CONCISE = new RegExp(`^(?<mark>[×✖!⚠iℹ]) ${PLACE}: ${CATEGORY}: (?<message>.+)$`);
const ADVICE = /^ {2}(?<mark>[×✖!⚠iℹ]) (?<message>.+)$/;
const EXCERPT =
  /^ {2}(?<marked> {0,6}> )?(?<gutter>[ \d]{1,24})│(?: (?<change>[+-] )?(?<source>.*))?$|^ +(?:·{3,} │|\.\.\.$)/;
const CHECKED =
  /^(?<verdict>(?:Checked|Formatted) \d+ files?) in \S+\.(?: No fixes applied\.| Fixed (?<fixed>\d+) files?\.)?$/;
const FOUND = /^Found (\d+) ((?:error|warning|info)s?)\.$/;
const ECHO = /^Some errors were emitted while |^Biome exited because the configuration resulted in errors/;

export function createReader(host: Host): Reader {
  return new BiomeReader(host);
}

class BiomeReader implements Reader {
  readonly #host: Host;
  readonly #diagnostics: Diagnostic[] = [];
  #open: Diagnostic | undefined;
  #stream = "";
  #verdict: string | undefined;
  #counts: Record<string, number> | undefined;
  #expectsTotals = false;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#open || this.#expectsTotals ? "running" : "idle";
  }

  read({ text, stream }: Line): boolean {
    if (this.#open && stream === this.#stream) {
      if (text === "" || text.startsWith("  ")) return this.#readBody(this.#open, text);
      this.#open = undefined;
    }
    const heading = text.endsWith("━") ? HEADING.exec(text)?.groups : undefined;
    const groups = heading ?? CONCISE.exec(text)?.groups;
    if (!groups) return this.#readTotals(text);
    const diagnostic = toDiagnostic({ ...groups, severity: severityOf(groups.mark) });
    this.#diagnostics.push(diagnostic);
    this.#open = heading && diagnostic;
    this.#stream = stream;
    return true;
  }

  finish(): void {
    const hasCause = this.#diagnostics.some(({ severity, message }) => severity === "error" && !ECHO.test(message));
    const diagnostics = this.#diagnostics.filter(({ message }) => !(hasCause && ECHO.test(message)));
    const verdict = diagnostics.length > 0 ? undefined : this.#verdict;
    if (verdict || diagnostics.length > 0) {
      this.#host.report({ tool: "biome", counts: this.#counts, verdict, diagnostics });
    }
  }

  #readBody(open: Diagnostic, text: string): true {
    const advice = ADVICE.exec(text)?.groups;
    if (advice && open.message === "") {
      open.message = advice.message;
      open.severity = severityOf(advice.mark);
      return true;
    }
    const excerpt = EXCERPT.exec(text)?.groups;
    const detail = advice?.message ?? (excerpt ? fromExcerpt(open, excerpt) : text.trim());
    if (detail) (open.details ??= []).push(detail);
    return true;
  }

  #readTotals(text: string): boolean {
    const checked = CHECKED.exec(text)?.groups;
    const found = this.#expectsTotals ? FOUND.exec(text) : null;
    if (checked) this.#verdict = checked.verdict;
    if (checked?.fixed) this.#count("fixed", checked.fixed);
    if (found) this.#count(found[2], found[1]);
    this.#expectsTotals = Boolean(checked ?? found);
    return this.#expectsTotals;
  }

  #count(word: string, count: string): void {
    this.#counts = sumCounts(this.#counts, { [word]: Number(count) });
  }
}

function severityOf(mark = "×"): Diagnostic["severity"] {
  return "×✖".includes(mark) ? "error" : "!⚠".includes(mark) ? "warning" : "note";
}

/** What an excerpt adds: the line that an advice points at, a fix's new text, and the formatter's changes. */
function fromExcerpt(open: Diagnostic, { marked, gutter, change, source }: Record<string, string>): string | undefined {
  if (marked) {
    const last = open.details?.at(-1);
    return last && !/^line \d+$/.test(last) && Number(gutter) !== open.line ? `line ${Number(gutter)}` : undefined;
  }
  // A diff has two columns of line numbers, one of them empty on a changed line. Source has one.
  const isChange = change === "+ " ? /^ {3,}\d+ $/.test(gutter) : change && /\d {3,}$/.test(gutter);
  if (isChange && (change === "+ " || open.code === "format")) return change + source.replaceAll("·", " ");
}
