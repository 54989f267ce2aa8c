import { toDiagnostic } from "../kit/mod.ts";
import type { Adapter, Diagnostic, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { ADVICE, ARROW, EXCERPT, GUTTER, LABEL, PLACE } from "./excerpt.ts";

const RULE = String
  .raw`(?<code>[A-Z]{1,5}\d{3,4}(?= )|[a-z]+(?:-[a-z\d]+)+(?=:)|(?:unformatted|SyntaxError|assert|print|debugger)(?=:)):? (?<fixable>\[\*\] )?(?<message>.+)$`;
const CONCISE = new RegExp(`^${PLACE}: ${RULE}`);
const TITLE = new RegExp(`^${RULE}`);
const WOULD_REFORMAT = /^(?<message>Would reformat): (?<file>.+)$/;
const RESTATING =
  /^help: (?:Remove (?:unused import:|assignment to unused variable|unnecessary)|Replace with|Convert to|Import from) (`[^`]+`)$/;
const FOUND = /^Found (\d+) errors?(?: \((\d+) fixed, (\d+) remaining\))?\.$/;
const FIXABLE = /^(?:\[\*\] (\d+) fixable with |No fixes available \(|\d+ unsafe fix(?:es)? available with )/;
const FORMATTED = /^\d+ files? would be reformatted(?:, \d+ files? already formatted)?$/;

export function createReader(host: Host): Reader {
  return new RuffReader(host, host.args ? "ruff" : "flake8");
}

export const flake8: Adapter = { createReader: (host) => new RuffReader(host, "flake8") };

/** Ruff's concise lines are flake8's too, so this reads both. */
class RuffReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #presumed: string;
  /** The latest totals, to which the next line may add how many are fixable. */
  #counts: Report["counts"];
  #diagnostics: Diagnostic[] = [];
  #isRuff = false;
  #afterDiagnostic = false;
  /** The other place that the excerpt at hand shows. */
  #elsewhere = "";

  /** `presumed` is the tool to name where the output has no sign of ruff. */
  constructor(host: Host, presumed: string) {
    this.#host = host;
    this.#presumed = presumed;
  }

  read({ text }: Line): boolean {
    const fixable = FIXABLE.exec(text);
    if (fixable && this.#counts) {
      this.#counts.fixable = Number(fixable[1] ?? 0);
      return true;
    }
    const found = FOUND.exec(text);
    if (this.state === "idle") this.#readEarlier();
    if (this.#readOneLine(text) || this.#readArrow(text)) return true;
    if (this.#afterDiagnostic && this.#readExcerpt(text)) return true;
    this.#afterDiagnostic = false;
    if (this.state === "running" && /^\s*\^$/.test(text)) return this.#readShownSource();
    if (this.#diagnostics.length === 0 || !(found || FORMATTED.test(text))) return false;

    // In a run of several linters, what ruff did not count was flake8's.
    const own = found && this.#diagnostics.splice(-Number(found[3] ?? found[1]));
    if (own) {
      this.#close("flake8");
      const errors = Number(found[3] ?? found[1]);
      this.#counts = { [errors === 1 ? "error" : "errors"]: errors, fixed: Number(found[2] ?? 0) };
      this.#host.report({ tool: "ruff", counts: this.#counts, diagnostics: own });
    } else this.#close("ruff");
    return true;
  }

  finish(): void {
    this.#close(this.#isRuff ? "ruff" : this.#presumed);
  }

  /** There are too many rules for each to be a cue. */
  #readEarlier(): void {
    const earlier: Line[] = [];
    for (const line of this.#host.before()) {
      if (!CONCISE.test(line.text)) break;
      earlier.push(line);
    }
    for (const line of earlier.reverse()) if (this.#readOneLine(line.text)) this.#host.claim(line);
  }

  #readOneLine(text: string): boolean {
    const groups = (CONCISE.exec(text) ?? WOULD_REFORMAT.exec(text))?.groups;
    if (groups) this.#add(groups, Boolean(groups.fixable) || !groups.line);
    return groups !== undefined;
  }

  #readArrow(text: string): boolean {
    const place = ARROW.exec(text)?.groups;
    if (!place) return false;
    if (place.arrow === ":::") {
      this.#elsewhere = `${place.file}:${place.line}: `;
      return this.#afterDiagnostic;
    }
    const [previous] = this.#host.before();
    const title = previous && TITLE.exec(previous.text)?.groups;
    if (!title) return false;
    this.#host.claim(previous);
    this.#add({ ...title, ...place }, true);
    return true;
  }

  #readExcerpt(text: string): boolean {
    const diagnostic = this.#diagnostics.at(-1)!;
    if (text === "" || EXCERPT.test(text)) return true;
    const label = LABEL.exec(text)?.[1];
    const advice = ADVICE.exec(text)?.[1];
    if (label && label !== diagnostic.code) (diagnostic.details ??= []).push(this.#elsewhere + label);
    if (advice && !restates(advice, diagnostic.message)) (diagnostic.details ??= []).push(advice);
    return advice !== undefined || GUTTER.test(text);
  }

  /** flake8's `--show-source` has no gutter. */
  #readShownSource(): boolean {
    const [source, other] = this.#host.before();
    if (source && !other) this.#host.claim(source);
    return !other;
  }

  #add(groups: Record<string, string>, isRuff: boolean): void {
    this.#diagnostics.push(toDiagnostic(groups));
    this.#isRuff ||= isRuff;
    this.#afterDiagnostic = true;
    this.#elsewhere = "";
    this.state = "running";
  }

  #close(tool: string): void {
    if (this.#diagnostics.length > 0) this.#host.report({ tool, diagnostics: this.#diagnostics });
    this.#diagnostics = [];
    this.#isRuff = false;
    this.state = "idle";
  }
}

/** "Remove unused import: `os`" adds nothing to "`os` imported but unused". */
function restates(advice: string, message: string): boolean {
  if (advice === "help: Remove unused import") return message.endsWith(" imported but unused");
  const name = RESTATING.exec(advice)?.[1];
  return name !== undefined && message.includes(name);
}
