import { stripVTControlCharacters } from "node:util";
import { isObject } from "../../src/formats/json/values.ts";
import { parseShaped } from "../../src/formats/shape.ts";
import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";
import { MISMATCH } from "./expect-test.ts";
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
const DEAD_CODE = / (?:is|are) never (?:used|read|constructed)$/;
const JSON_MESSAGE =
  /^\{"(?:reason":"(?:compiler-message|compiler-artifact|build-script-executed|build-finished)"|\$message_type":"diagnostic")/;
/** A heading can run over a few lines. */
const HEADING_LINES = 12;
const UNCONFIRMED_LINES = 2000;

/** Whether a line says what cargo is fetching or compiling. */
export function isProgress(text: string): boolean {
  return COMPILING.test(text) || FETCHING.test(text);
}

/** Reads cargo's progress and the diagnostics of rustc and clippy. Cargo's own errors are all signal, and stay. */
export class BuildReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #diagnostics: Diagnostic[] = [];
  /** The first finding of each lint, by the shape of its message. */
  readonly #lints = new Map<string, Diagnostic>();
  /** Progress that any script could have printed. It is claimed once something shows that this is cargo. */
  #unconfirmed: Line[] | undefined;
  #open?: RustcDiagnostic;
  #hasErrors = false;
  #isCompiling = false;
  #verdict?: string;

  constructor(host: Host) {
    this.#host = host;
    this.#unconfirmed = host.mentions(/(?:^|\/)cargo$/) ? undefined : [];
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#open) {
      if (!ERROR_RECAP.test(text) && !HEADING.test(text) && this.#open.read(text)) return true;
      this.#close();
      if (text === "") return true;
    }
    if (this.#unconfirmed && isProgress(text)) {
      if (this.#unconfirmed.length < UNCONFIRMED_LINES) this.#unconfirmed.push(line);
      this.state = "running";
      return false;
    }
    const claimed = this.#readProgress(text) || this.#readDiagnostic(text) || this.#readJson(text);
    if (claimed || text.startsWith("error: failed to run custom build command")) this.#confirm();
    if (text.startsWith("error")) this.#isCompiling = false;
    if (text.startsWith("     Running `")) this.noteNextStep();
    if (claimed) this.state = this.#open ? "record" : "running";
    return claimed;
  }

  /** Where tests or a program run next, the build's success goes without saying. */
  noteNextStep(): void {
    this.#confirm();
    this.#verdict = undefined;
  }

  finish(): void {
    this.#close();
    const { partial } = this.#host;
    const unfinished = this.#isCompiling ? { unfinished: true, partial } : undefined;
    if (this.#diagnostics.length > 0 || unfinished) {
      this.#host.report({ tool: "cargo", diagnostics: this.#diagnostics, ...unfinished });
    } else if (this.#verdict) this.#host.report({ tool: "cargo", verdict: this.#verdict });
  }

  #confirm(): void {
    for (const line of this.#unconfirmed ?? []) this.#host.claim(line);
    this.#unconfirmed = undefined;
  }

  /** A line of `--message-format=json` holds the text that the compiler would have printed. */
  #readJson(text: string): boolean {
    const event = JSON_MESSAGE.test(text) ? parseShaped<JsonMessage>(text, isObject) : undefined;
    if (!event) return false;
    const { reason, success, executable, message, rendered = message?.rendered } = event;
    if (reason === "build-finished") {
      this.#isCompiling = false;
      if (success) this.#verdict ??= "Finished";
      return Boolean(success) || this.#hasErrors;
    }
    // The path of a program is often what the caller is after.
    if (typeof executable === "string") this.#add({ severity: "note", code: "executable", message: executable });
    if (typeof rendered !== "string") return reason === "compiler-artifact" || reason === "build-script-executed";

    const [heading, ...lines] = stripVTControlCharacters(rendered).trimEnd().split("\n");
    if (ERROR_RECAP.test(heading) || WARNING_RECAP.test(heading)) return true;
    if (!HEADING.test(heading)) return this.#readDiagnostic(heading);
    const diagnostic = new RustcDiagnostic(heading);
    const others = lines.filter((text) => !diagnostic.read(text) && text !== "");
    const { details = [], ...found } = diagnostic.finish();
    this.#add({ ...found, details: [...details, ...others] });
    return true;
  }

  #readProgress(text: string): boolean {
    if (COMPILING.test(text)) {
      this.#isCompiling = !this.#hasErrors;
      this.#verdict = undefined;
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
      lines.unshift(line);
      if (lines.length > HEADING_LINES || !/^(?: {6}|$)/.test(line.text)) break;
    }
    // expect-test imitates the compiler, and under `--nocapture` its lines stand among cargo's.
    if (!HEADING.test(lines[0]?.text ?? "") || lines[0].text === MISMATCH) return false;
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
    const shape = DEAD_CODE.test(diagnostic.message) ? "dead code" : diagnostic.message.replace(/`[^`]*`/g, "");
    const first = this.#lints.get(shape);
    if (!first && diagnostic.code) this.#lints.set(shape, diagnostic);
    if (!first) return;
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

/** What is read of a JSON message. Its types are checked where they are used. */
interface JsonMessage {
  reason?: unknown;
  success?: unknown;
  executable?: unknown;
  rendered?: unknown;
  message?: { rendered?: unknown } | null;
}
