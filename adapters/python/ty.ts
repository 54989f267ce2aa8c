import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";
import { ADVICE, ARROW, EXCERPT, GUTTER, LABEL, PLACE } from "./excerpt.ts";

const RULE = String.raw`(?<severity>error|warning)\[(?<code>[a-z]+(?:-[a-z\d]+)+)\]`;
const TITLE = new RegExp(`^${RULE}: (?<message>.+)$`);
const CONCISE = new RegExp(`^${PLACE}: ${RULE} (?<message>.+)$`);
const FOUND = /^Found (\d+) (diagnostics?)$/;

export function createReader(host: Host): Reader {
  return new TyReader(host);
}

class TyReader implements Reader {
  readonly #host: Host;
  #diagnostics: Diagnostic[] = [];
  /** The details of the finding whose excerpt is being read. */
  #details: string[] | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#diagnostics.length > 0 ? "running" : "idle";
  }

  read({ text }: Line): boolean {
    if (this.#readFinding(text) || this.#readExcerpt(text)) return true;
    this.#details = undefined;
    const found = FOUND.exec(text);
    if (!found || this.state === "idle") return false;
    this.#report({ [found[2]]: Number(found[1]) });
    return true;
  }

  finish(): void {
    if (this.state !== "idle") this.#report();
  }

  #report(counts?: Record<string, number>): void {
    this.#host.report({ tool: "ty", counts, diagnostics: this.#diagnostics });
    this.#diagnostics = [];
  }

  /** Other tools have such titles too, so only a place in Python code on the next line makes one ty's. */
  #readFinding(text: string): boolean {
    const concise = CONCISE.exec(text)?.groups;
    if (concise) {
      this.#details = undefined;
      this.#diagnostics.push(toDiagnostic(concise));
      return true;
    }
    const place = ARROW.exec(text)?.groups;
    const [previous] = place ? this.#host.before() : [];
    const title = previous && TITLE.exec(previous.text)?.groups;
    if (!title) return false;
    this.#host.claim(previous);
    this.#details = [];
    this.#diagnostics.push({ ...toDiagnostic({ ...title, ...place }), details: this.#details });
    return true;
  }

  #readExcerpt(text: string): boolean {
    const details = this.#details;
    if (!details) return false;
    if (text === "" || EXCERPT.test(text)) return true;
    const place = ARROW.exec(text)?.groups;
    const said = place ? `at ${place.file}:${place.line}` : (LABEL.exec(text) ?? ADVICE.exec(text))?.[1];
    if (said) details.push(said);
    return said !== undefined || GUTTER.test(text);
  }
}
