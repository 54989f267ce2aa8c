import { parseFrame } from "../../src/formats/traces/node.ts";
import { claimBefore, DiagnosticReader, toDiagnostic } from "../kit/mod.ts";
import type { Adapter, Diagnostic, Host, Line, Reader } from "../types.ts";

const FINDING = String.raw`(?<severity>error|warning|message) (?<code>TS\d+): (?<message>.*)$`;
const PLAIN = new RegExp(String.raw`^(?:(?<file>\S.*?)\((?<line>\d+),(?<column>\d+)\): )?${FINDING}`);
const PRETTY = new RegExp(String.raw`^(?<file>\S.*?):(?<line>\d+):(?<column>\d+) - ${FINDING}`);
const RELATED = /^ {2}(?<file>\S.*?):(?<line>\d+):\d+(?: - (?<message>.+))?$/;
const GUTTER = /^ *(?<line>\d+|\.\.\.)(?: |$)/;
const SUMMARY = /^Found \d+ errors?(?:\.| in .+)$/;
const TABLE = /^(?:Errors {2}Files| *\d+ {2}\S.*:\d+)$/;
const BUILT_IN_DECLARATION = /[\\/]lib\.[\w.]+\.d\.ts:\d+: .* declared here\.$/;

const DENO_FINDING = /^(?:error: )?(?<code>TS\d+) \[(?<severity>ERROR|WARN)\]: (?<message>.*)$/;
const DENO_NOISE =
  /^(?:Found \d+ errors\.|error: Type checking failed\.| {2}(?:info: The program failed type-c|hint: Re-run with --no-check).*|)$/;

/**
 * Where the reader is. A pretty diagnostic goes on after its `message` with an excerpt, in which `source` and
 * `underline` lines alternate, and then with related places that have excerpts of their own.
 */
type Stage = "idle" | "message" | "gap" | "source" | "underline" | "summary";

/** Reads the plain and the pretty format. */
export function createReader(host: Host): Reader {
  return new TscReader(host, "tsc");
}

class TscReader extends DiagnosticReader {
  #stage: Stage = "idle";
  #stream = "";
  #isPretty = false;
  #excerptLine: string | undefined;
  /** Up to version 6, a related place's message follows its excerpt. */
  #relatedPlace: string | undefined;

  read({ text, stream }: Line): boolean {
    if (stream !== this.#stream && this.#stage !== "idle") return false;
    this.#stream = stream;
    this.#stage = this.#readExcerpt(text) ?? this.#readFinding(text) ?? this.#readFollowUp(text) ?? "idle";
    this.state = this.#stage === "idle" ? "idle" : "running";
    return this.state === "running";
  }

  #readExcerpt(text: string): Stage | undefined {
    if (this.#stage === "source" && /^ [ ~]*$/.test(text)) return "underline";
    if (!this.#isPretty || this.#stage === "idle" || this.#stage === "summary") return;
    const line = GUTTER.exec(text)?.groups?.line;
    if (line === undefined) return;
    if (this.#stage === "gap" ? line === this.#excerptLine : this.#stage !== "message") return "source";
  }

  #readFinding(text: string): Stage | undefined {
    if (!text.includes(" TS")) return;
    const plain = PLAIN.exec(text)?.groups;
    const groups = plain ?? PRETTY.exec(text)?.groups;
    if (!groups) return;
    this.diagnostics.push(toDiagnostic(groups));
    // A finding without a place looks the same in both formats.
    this.#isPretty = !plain?.file;
    this.#excerptLine = groups.line;
    this.#relatedPlace = undefined;
    return "message";
  }

  #readFollowUp(text: string): Stage | undefined {
    if (this.#stage === "idle") return;
    if (this.#stage === "summary") return text === "" || TABLE.test(text) ? "summary" : undefined;
    if (this.#stage === "message" && /^ {2,}\S/.test(text)) return this.#addDetail(text.slice(2), "message");
    if (!this.#isPretty) return;
    if (text === "") return "gap";
    if (SUMMARY.test(text)) {
      this.close();
      return "summary";
    }
    if (/^ {4,}\S/.test(text)) return this.#addRelated(text.slice(4));
    const related = RELATED.exec(text)?.groups;
    if (!related) return;
    this.#excerptLine = related.line;
    this.#relatedPlace = `${related.file}:${related.line}`;
    return related.message ? this.#addRelated(related.message) : "gap";
  }

  #addRelated(message: string): Stage {
    const detail = this.#relatedPlace ? `${this.#relatedPlace}: ${message}` : message;
    this.#relatedPlace = undefined;
    return BUILT_IN_DECLARATION.test(detail) ? "gap" : this.#addDetail(detail, "gap");
  }

  #addDetail(detail: string, next: Stage): Stage {
    (this.diagnostics.at(-1)!.details ??= []).push(detail);
    return next;
  }
}

/** Deno prints the compiler's message, one line of source, and then the place as a frame. */
class DenoCheckReader extends DiagnosticReader {
  #open: Diagnostic | undefined;

  read({ text }: Line): boolean {
    const groups = DENO_FINDING.exec(text)?.groups;
    if (groups) {
      claimBefore(this.host, /^Check \S+$/);
      this.diagnostics.push(this.#open = { ...toDiagnostic(groups), details: [] });
      this.state = "running";
      return true;
    }
    if (this.state === "idle") return false;
    if (DENO_NOISE.test(text)) return true;
    // A related place is indented, and follows the finding's own.
    const open = this.#open ?? (text.startsWith("    ") ? this.diagnostics.at(-1) : undefined);
    if (open) this.#readBody(open, text);
    else this.close();
    return open !== undefined;
  }

  #readBody(open: Diagnostic, text: string): void {
    const frame = parseFrame(text);
    if (frame && this.#open) {
      Object.assign(open, { file: frame.file, line: frame.line });
      this.#open = undefined;
    } else if (!/^ *[~^]+$/.test(text)) open.details!.push(text.trim());
  }
}

export const denoCheck: Adapter = { createReader: (host) => new DenoCheckReader(host, "deno_check") };
