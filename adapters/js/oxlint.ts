import { DiagnosticReader, toDiagnostic } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";

const RULE = String.raw`(?<code>[\w-]+\([\w/-]+\))`;
const ONE_LINE = new RegExp(
  String.raw`^(?<file>\S.*?):(?<line>\d+):(?<column>\d+): (?<severity>error|warning) ${RULE}: (?<message>.+)$`,
);
const HEADING = new RegExp(`^ {2}(?<mark>[x×!⚠]) (?:${RULE}: )?(?<message>.+)$`);
const PLACE = /^ +(?:,-|╭─)\[(?<file>.+):(?<line>\d+):(?<column>\d+)\]$/;
const SOURCE = /^ *(?<line>\d+) [|│,╭`╰├]/;
const MARKS = /^ +(?:\.\.\. )?[:·⋮](?: |$)/;
const LABEL = /(?:`|╰)[-─]{2,4} (.+)$/;
const EXCERPT_END = /^ +(?:`----|╰────)$/;
const FOUND = /^Found \d+ warnings? and \d+ errors?\.$/;
const FINISHED = /^Finished in \S+ on (\d+ files?) (?:with \d+ rules )?using \d+ threads\.$/;

/** Reads the graphical format, and the one-line format that oxlint prints for an agent. */
export function createReader(host: Host): Reader {
  return new OxlintReader(host, "oxlint");
}

class OxlintReader extends DiagnosticReader {
  #stage: "idle" | "excerpt" | "help" = "idle";
  #sourceLine = 0;

  read({ text }: Line): boolean {
    const claimed = this.#readLine(text);
    this.state = this.#stage === "idle" ? "idle" : "running";
    return claimed;
  }

  #readLine(text: string): boolean {
    if (this.#stage === "excerpt" && this.#readExcerpt(text)) return true;
    if (this.#stage === "help" && /^ {2}(?:help: |note: | {6}\S)/.test(text)) return this.#addDetail(text.trim());
    // Labels that are far apart each get an excerpt.
    if (this.#stage === "help" && PLACE.test(text)) {
      this.#stage = "excerpt";
      return true;
    }
    const endsHelp = this.#stage === "help" && text === "";
    this.#stage = "idle";
    return endsHelp || this.#readPlace(text) || this.#readOneLine(text) || this.#readTotals(text);
  }

  #readPlace(text: string): boolean {
    const place = PLACE.exec(text)?.groups;
    const [title, blank] = place ? this.host.before() : [];
    const heading = title && HEADING.exec(title.text)?.groups;
    // Other tools draw the same boxes, so it takes a rule's name or the command line to be sure.
    if (!heading || !(heading.code || this.host.args)) return false;
    this.host.claim(title);
    if (blank?.text === "") this.host.claim(blank);
    const severity = "x×".includes(heading.mark) ? "error" : "warning";
    this.diagnostics.push(toDiagnostic({ ...heading, ...place, severity }));
    this.#stage = "excerpt";
    return true;
  }

  #readExcerpt(text: string): boolean {
    const source = SOURCE.exec(text)?.groups;
    if (source) this.#sourceLine = Number(source.line);
    else if (EXCERPT_END.test(text)) this.#stage = "help";
    else if (!MARKS.test(text)) return false;
    const label = source ? undefined : LABEL.exec(text)?.[1];
    if (!label) return true;
    const isElsewhere = this.#sourceLine !== this.diagnostics.at(-1)!.line;
    return this.#addDetail(isElsewhere ? `line ${this.#sourceLine}: ${label}` : label);
  }

  #readOneLine(text: string): boolean {
    const groups = ONE_LINE.exec(text)?.groups;
    if (!groups) return false;
    const [message, ...help] = groups.message.split(/ (?=help: )/);
    this.diagnostics.push({ ...toDiagnostic({ ...groups, message }), details: help });
    return true;
  }

  /** The totals are claimed together, once the second line shows whose they are. */
  #readTotals(text: string): boolean {
    const files = FINISHED.exec(text)?.[1];
    const [found] = files ? this.host.before() : [];
    if (!found || !FOUND.test(found.text)) return false;
    const [, warnings, errors] = /(\d+)\D+(\d+)/.exec(found.text)!.map(Number);
    // Totals stay where they count findings that are not in the report, as under `--quiet`.
    if (warnings + errors === this.diagnostics.length) this.host.claim(found);
    this.close(warnings + errors === 0 ? `0 errors in ${files}` : undefined);
    return true;
  }

  #addDetail(detail: string): true {
    (this.diagnostics.at(-1)!.details ??= []).push(detail);
    return true;
  }
}
