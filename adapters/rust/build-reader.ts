import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { ARROW, HEADING, RustcDiagnostic } from "./rustc-diagnostic.ts";

const COMPILING = /^(?: {3}Compiling| {4}Checking| Documenting) [\w-]+ v\d/;
const FETCHING = new RegExp(
  "^(?: {4}Updating (?:\\S+ index|git \\w+ `.+`)$| Downloading crates \\.\\.\\.$| {5}Locking \\d+ packages? to " +
    "| {2}Downloaded (?:[\\w-]+ v\\d|\\d+ crates? )| {7}Fresh [\\w-]+ v\\d| {4}Blocking waiting for file lock )",
);
const NEWER_VERSION = /^ {6}Adding [\w-]+ v\S+ \((?:available|latest): /;
const BUILD_SCRIPT =
  /^(?:note: To improve backtraces for build dependencies, | {2}cargo::?(?:rerun-if-|rustc-check-cfg=))/;
const FINISHED = /^ {4}Finished (?:`[\w-]+` profile|\w+) \[.+\] target\(s\) in /;
const SHORT =
  /^(?<file>[^:]+\.rs|[A-Z]:[^:]+\.rs):(?<line>\d+):(?<column>\d+): (?<severity>error|warning)(?:\[(?<code>E\d+)\])?: (?<message>.+)$/;
const WARNING_RECAP = /^warning: (?:`[^`]+` \([^)]+\) generated \d+ warning|\d+ warnings? emitted$)/;
export const ERROR_RECAP = new RegExp(
  "^(?:error: [Cc]ould not (?:compile|document) `[^`]+`(?: \\([^)]+\\))?(?:\\.?$| due to )|error: aborting due to " +
    "|Some errors have detailed explanations: |For more information about (?:this|an) error, try " +
    "|warning: build failed, waiting for other jobs)",
);
/** A heading can run over a few lines. */
const HEADING_LINES = 12;

/** Reads cargo's progress and the diagnostics of rustc and clippy. Cargo's own errors are all signal, and stay. */
export class BuildReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #diagnostics: Diagnostic[] = [];
  /** The first finding of each lint, by the shape of its message. */
  readonly #lints = new Map<string, Diagnostic>();
  #open?: RustcDiagnostic;
  #hasErrors = false;
  #isCompiling = false;
  #verdict?: string;

  constructor(host: Host) {
    this.#host = host;
  }

  read({ text }: Line): boolean {
    if (this.#open) {
      if (!ERROR_RECAP.test(text) && !HEADING.test(text) && this.#open.read(text)) return true;
      this.#close();
      if (text === "") return true;
    }
    const claimed = this.#readProgress(text) || this.#readDiagnostic(text);
    if (text.startsWith("error")) this.#isCompiling = false;
    if (text.startsWith("     Running `")) this.dropVerdict();
    if (claimed) this.state = this.#open ? "record" : "running";
    return claimed;
  }

  /** Where tests or a program run next, the build's success goes without saying. */
  dropVerdict(): void {
    this.#verdict = undefined;
  }

  finish(): Report[] {
    this.#close();
    const unfinished = this.#isCompiling || undefined;
    if (this.#diagnostics.length > 0 || unfinished) {
      return [{ tool: "cargo", diagnostics: this.#diagnostics, unfinished }];
    }
    return this.#verdict ? [{ tool: "cargo", verdict: this.#verdict }] : [];
  }

  #readProgress(text: string): boolean {
    if (COMPILING.test(text)) {
      this.#isCompiling = !this.#hasErrors;
      this.dropVerdict();
    } else if (FINISHED.test(text)) {
      this.#isCompiling = false;
      this.#verdict = "Finished";
    } else if (ERROR_RECAP.test(text)) return this.#hasErrors;
    else if (WARNING_RECAP.test(text)) return this.#diagnostics.length > 0;
    else return FETCHING.test(text) || NEWER_VERSION.test(text) || BUILD_SCRIPT.test(text);
    return true;
  }

  #readDiagnostic(text: string): boolean {
    const short = SHORT.exec(text)?.groups;
    if (short) this.#add(toDiagnostic(short));
    else if (text.startsWith("error[E") && HEADING.test(text)) this.#open = new RustcDiagnostic(text);
    else if (this.#followsHeading(text)) return this.#openEarlier(text);
    else return false;
    return true;
  }

  /** Many tools print `error: …`, and some an arrow under it, so the file or cargo's progress has to vouch for it. */
  #followsHeading(text: string): boolean {
    const file = ARROW.exec(text)?.[1];
    if (file) return file.endsWith(".rs") || file.endsWith("Cargo.toml");
    return this.state === "running" && /^ {1,9}\|$/.test(text);
  }

  #openEarlier(text: string): boolean {
    const lines: Line[] = [];
    for (const line of this.#host.before()) {
      if (lines.unshift(line) > HEADING_LINES || !/^(?: {6}|$)/.test(line.text)) break;
    }
    if (!HEADING.test(lines[0]?.text ?? "")) return false;
    this.#open = new RustcDiagnostic(lines[0].text);
    for (const line of lines.slice(1)) this.#open.read(line.text);
    for (const line of lines) this.#host.claim(line);
    return this.#open.read(text);
  }

  #close(): void {
    if (!this.#open) return;
    this.#add(this.#open.finish());
    this.#open = undefined;
    this.state = "running";
  }

  /** rustc names a lint, and gives some of its notes, only the first time that it fires. */
  #completeLint(diagnostic: Diagnostic): void {
    const shape = diagnostic.message.replace(/`[^`]*`/g, "");
    const first = this.#lints.get(shape);
    if (!first) return void (diagnostic.code && this.#lints.set(shape, diagnostic));
    diagnostic.code ??= first.code;
    const { details = [] } = diagnostic;
    const isRepeat = first.message === diagnostic.message && details.length > 0 && details.length < 20 &&
      details.every((text) => first.details?.includes(text));
    if (isRepeat) diagnostic.details = first.details;
  }

  #add(diagnostic: Diagnostic): void {
    if (!diagnostic.code?.startsWith("E")) this.#completeLint(diagnostic);
    this.#diagnostics.push(diagnostic);
    if (diagnostic.severity !== "error") return;
    this.#hasErrors = true;
    this.#isCompiling = false;
  }
}
