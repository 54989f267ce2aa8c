import { dedent, DiagnosticReader, isCodeFrame, toDiagnostic } from "../kit/mod.ts";
import type { Adapter, Diagnostic, Host, Line } from "../types.ts";

/** What javac and kotlinc print, bare and under a build tool. */
interface CompilerFormat {
  tool: string;
  /** The compiler's own form, which a source line and carets follow. */
  bare: RegExp;
  /** Build tools' forms, without source. */
  wrapped: RegExp[];
  /** Lines that are the compiler's only next to a diagnostic. */
  unplaced?: RegExp;
  /** Lines that continue a message though they are not indented. */
  continuation?: RegExp;
  noise?: RegExp;
  /** Whether a follow-up line tells nothing beyond the diagnostic's place. */
  isRedundant?(detail: string, diagnostic: Diagnostic): boolean;
}

const MAVEN_LEVEL = /^\[(?:ERROR|WARNING)\] /;

const JAVAC: CompilerFormat = {
  tool: "javac",
  bare:
    /^ {0,4}(?<file>[^\s[].*?\.java):(?<line>\d+): (?<severity>error|warning): (?:\[(?<code>[\w-]+)\] )?(?<message>.+)$/,
  wrapped: [
    /^\[(?<severity>ERROR|WARNING)\] (?<file>\S.*?\.java):\[(?<line>\d+)(?:,(?<column>\d+))?\] (?:error: )?(?<message>.+)$/,
    /^ {0,4}(?<severity>Note): (?<message>.+ (?:or overrides? a deprecated API|unchecked or unsafe operations).*)$/,
  ],
  unplaced: /^ {0,4}(?<severity>error|warning): (?<message>.+)$/,
  noise: /^ {0,4}(?:\d+ (?:error|warning)s?$|Note: (?:Recompile with -X|Some messages have been simplified))/,
  isRedundant: namesOwnClass,
};

const KOTLINC: CompilerFormat = {
  tool: "kotlinc",
  bare: /^(?<file>[^\s[].*?\.kts?):(?<line>\d+):(?<column>\d+): (?<severity>error|warning): (?<message>.+)$/,
  wrapped: [
    /^\[?(?<severity>[ew](?=:)|ERROR|WARNING)[:\]] (?:file:\/\/)?(?<file>\S.*?\.kts?):(?: \(|\[)?(?<line>\d+)(?::|, ?)(?<column>\d+)[)\]]?:? (?<message>.+)$/,
  ],
  continuation: /^(?:$|(?:[a-z]+ ){0,4}(?:fun|constructor|val|var)\b.*[(:])/,
};

export const javac: Adapter = { createReader: (host) => new CompilerReader(host, JAVAC) };
export const kotlinc: Adapter = { createReader: (host) => new CompilerReader(host, KOTLINC) };

class CompilerReader extends DiagnosticReader {
  readonly #format: CompilerFormat;
  #open: { diagnostic: Diagnostic; details: string[]; indent: number } | undefined;

  constructor(host: Host, format: CompilerFormat) {
    super(host, format.tool);
    this.#format = format;
  }

  read({ text }: Line): boolean {
    const { bare, wrapped, unplaced, noise } = this.#format;
    const own = bare.exec(text)?.groups;
    let groups = own ?? (this.state === "running" ? unplaced?.exec(text)?.groups : undefined);
    for (const pattern of wrapped) groups ??= pattern.exec(text)?.groups;
    if (groups) {
      this.#close();
      this.#open = { diagnostic: toDiagnostic(groups), details: [], indent: text.search(/\S/) };
      this.state = own ? "record" : "running";
      return true;
    }
    const isNoise = this.state !== "idle" && Boolean(noise?.test(text));
    if (!isNoise && this.#follow(text)) return true;
    this.#close();
    this.state = isNoise ? "running" : "idle";
    return isNoise;
  }

  override finish(): void {
    this.#close();
    super.finish();
  }

  #follow(text: string): boolean {
    if (!this.#open) return false;
    const { diagnostic, details, indent } = this.#open;
    if (this.state === "record" && isCodeFrame(text) && text.includes("^")) {
      // Where other lines have come in between, it is not sure which is the source.
      if (details.length === 1 || (this.#format.continuation && details.at(-1)?.startsWith(" "))) details.pop();
      diagnostic.column ??= text.indexOf("^") - indent + 1;
      this.state = "running";
      return true;
    }
    const detail = text.replace(MAVEN_LEVEL, "").slice(this.state === "record" ? 0 : indent);
    const mayBeSource = this.state === "record" && (details.length === 0 || this.#continues(details.at(-1)!));
    if (!mayBeSource && !(text.startsWith(" ".repeat(indent)) && this.#continues(detail))) return false;
    details.push(detail);
    return true;
  }

  #continues(text: string): boolean {
    return /^ {2,}\S/.test(text) || Boolean(this.#format.continuation?.test(text));
  }

  #close(): void {
    if (!this.#open) return;
    const { diagnostic, details } = this.#open;
    const kept = dedent(details.filter((detail) => detail !== "" && !this.#format.isRedundant?.(detail, diagnostic)));
    this.diagnostics.push(kept.length > 0 ? { ...diagnostic, details: kept } : diagnostic);
    this.#open = undefined;
  }
}

function namesOwnClass(detail: string, { file = "" }: Diagnostic): boolean {
  const name = /^ +location: class (?:[\w.]+\.)?(\w+)$/.exec(detail)?.[1];
  return file.split(/[\\/]/).at(-1) === `${name}.java`;
}
