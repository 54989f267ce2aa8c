import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host } from "../types.ts";

const PLACE = String.raw`(?<file>(?:[A-Za-z]:)?[^\s:][^:]*):(?<line>\d+)(?::(?<column>\d+))?`;
const DIAGNOSTIC = new RegExp(`^${PLACE}: (?<severity>(?:fatal )?error|warning|note|remark): (?<message>.*)$`);
const INCLUDED = new RegExp(`^(?:In file included| {16}) from ${PLACE}[:,]$`);
const REQUIRED = new RegExp(`^${PLACE}: {3}(?<message>\\S.*)$`);
const INLINED = new RegExp(`^ {4}(?<message>inlined from ['‘].+['’]) at ${PLACE}[:,]$`);
const SCOPE =
  /^(?:(?<file>(?:[A-Za-z]:)?[^:]+): (?:In [a-z][a-z ]+(?:['‘].*['’])?|At (?:top level|global scope)):|In [a-z ]+ ['‘].*['’],)$/;
const FLAG = / \[(-[Wf][\w=+#,.-]*)\]$/;
const EXCERPT = /^ {0,9}(\d*|\+\+\+|\.{3,6}) {1,3}\|(.*)$/;
const BOILERPLATE = /^(?:each undeclared identifier is reported only once|\(skipping \d+ )/;
const SYSTEM =
  /^\/usr\/(?:local\/)?(?:include|lib)\b|[\\/]include[\\/]c\+\+[\\/]|[\\/]lib[\\/](?:gcc|clang)[\\/]|\.sdk\/|\.xctoolchain\//;
/** Interpreters keep their libraries in those folders too, and warn in the same form. C++'s headers have no ending. */
const HEADER = /(?:[\\/][^.\\/]+|\.(?:h\w*|swiftinterface|modulemap))$/;

const IN_LIBRARY = "in a system header";
const FEW_CANDIDATES = 4;

/** Reads diagnostics in the format of gcc and clang, which swiftc shares. */
export class CompilerDiagnostics {
  readonly list: Diagnostic[] = [];
  readonly #host: Host;
  readonly #isSource: (file: string) => boolean;
  readonly #resolve: (file: string) => string;
  /** The diagnostic that notes and excerpts belong to, while they follow without a gap. */
  #open?: Diagnostic;
  /** The project's own places among the lines that lead up to the next diagnostic. */
  #context: Diagnostic[] = [];
  /** Where the project includes the system header that the open diagnostic is in. */
  #inclusion?: Diagnostic;
  /** Notes on overloads in system headers. */
  #candidates: string[] = [];
  #inLibraryCandidate = false;
  #inSubstitution = false;
  /** The note that names the operation which a template could not do. */
  #cause?: string;
  #lastExcerpt = "";
  #excerptLine = 0;
  #carets = "";

  constructor(host: Host, isSource: (file: string) => boolean, resolve = (file: string) => file) {
    this.#host = host;
    this.#isSource = isSource;
    this.#resolve = resolve;
  }

  read(text: string): boolean {
    return this.#readDiagnostic(text) || this.#readContext(text) || this.#readExcerpt(text);
  }

  /** Adds a diagnostic that was read elsewhere. Notes may follow it. */
  add(diagnostic: Diagnostic): void {
    this.close();
    this.#open = diagnostic;
    this.list.push(diagnostic);
  }

  /** Ends the last diagnostic. */
  close(): void {
    if (this.#inclusion) this.#readCaller(this.#inclusion);
    const candidates = this.#candidates;
    if (candidates.length <= FEW_CANDIDATES) candidates.forEach((text) => this.#detail(text));
    else if (this.#open?.details?.[0] !== IN_LIBRARY) {
      this.#detail(`… ${candidates.length} notes on overloads in system headers`);
    } else if (this.#cause) this.#detail(this.#cause);
    this.#candidates = [];
    this.#inclusion = this.#cause = undefined;
    this.#inLibraryCandidate = false;
    this.#open = undefined;
  }

  #isCompiled(file: string): boolean {
    return this.#isSource(file) || (SYSTEM.test(file) && HEADER.test(file));
  }

  #parse(pattern: RegExp, text: string): Diagnostic | undefined {
    const groups = pattern.exec(text)?.groups;
    if (!groups || !this.#isCompiled(groups.file)) return undefined;
    return toDiagnostic({ ...groups, file: this.#resolve(groups.file) });
  }

  #readDiagnostic(text: string): boolean {
    const diagnostic = this.#parse(DIAGNOSTIC, text);
    if (!diagnostic) return false;
    const context = this.#context;
    this.#context = [];
    if (diagnostic.severity === "note" && this.#open) return this.#readNote(diagnostic);
    // gcc gives why a template is no candidate as an error of its own.
    const isReason = this.#inLibraryCandidate && this.#inSubstitution && SYSTEM.test(diagnostic.file!);
    this.#inSubstitution = false;
    if (isReason) {
      this.#candidates.push(`error: ${diagnostic.message}`);
      return true;
    }
    const flag = FLAG.exec(diagnostic.message.slice(-100));
    if (flag) Object.assign(diagnostic, { code: flag[1], message: diagnostic.message.slice(0, -flag[0].length) });
    this.add(diagnostic);
    this.#inclusion = context.find(({ message }) => message === "");
    for (const place of context) if (place.message !== "") this.#readCaller(place);
    return true;
  }

  #readNote(note: Diagnostic): true {
    const { file = "", message } = note;
    if (BOILERPLATE.test(message)) return true;
    const isLibrary = SYSTEM.test(file);
    const isCaller = /^in (?:instantiation|expansion) of /.test(message);
    // gcc gives the reasons against a candidate in indented notes, some of them at the call.
    if (!message.startsWith(" ")) {
      this.#inLibraryCandidate = isLibrary && /^(?:candidate|there (?:is|are) \d)/.test(message);
    }
    if (this.#inLibraryCandidate) {
      this.#candidates.push(`note: ${message.trim()}`);
      if (message.includes(": invalid operands ")) {
        this.#cause ??= `note: … ${message.slice(message.indexOf("invalid operands "))}`;
      }
    } else if (!isCaller) {
      // A label that gave an argument's type is said again by the note on the parameter.
      if (message.endsWith(`‘${this.#open!.details?.at(-1)}’`)) this.#open!.details!.pop();
      this.#remark(note, `note: ${message.trim()}`);
    } else if (!isLibrary) this.#readCaller(note);
    return true;
  }

  /** A fault inside a system header is mended where the project uses it. */
  #readCaller(caller: Diagnostic): void {
    const open = this.#open!;
    if (SYSTEM.test(open.file ?? "")) {
      open.details = [IN_LIBRARY, ...open.details ?? []];
      Object.assign(open, { file: caller.file, line: caller.line, column: caller.column });
    } else if (caller.message) this.#remark(caller, caller.message);
  }

  #remark({ file, line }: Diagnostic, text: string): void {
    this.#detail(file === this.#open!.file && line === this.#open!.line ? text : `${file}:${line}: ${text}`);
  }

  #readContext(text: string): boolean {
    const place = this.#parse(INCLUDED, text) ?? this.#parse(REQUIRED, text) ?? this.#parse(INLINED, text);
    if (place && !SYSTEM.test(place.file!)) this.#context.push(place);
    if (place) return true;
    const scope = SCOPE.exec(text)?.groups;
    if (scope) this.#inSubstitution = text.includes(": In substitution of ");
    return scope !== undefined && (!scope.file || this.#isCompiled(scope.file));
  }

  #readExcerpt(text: string): boolean {
    if (!this.#open && this.#context.length === 0) return false;
    const excerpt = EXCERPT.exec(text);
    if (!excerpt) return this.#readCarets(text);
    const [, gutter, content] = excerpt;
    if (gutter === "+++") this.#detail(`fix: ${content}`);
    else if (gutter === "") this.#readAnnotation(content.trim());
    else this.#excerptLine = Number(gutter);
    this.#lastExcerpt = content;
    return true;
  }

  /** Without line numbers, only the carets tell that the line before was source. */
  #readCarets(text: string): boolean {
    const carets = this.#carets;
    this.#carets = /^[\s~]*\^[\s~^]*$/.test(text) ? text : "";
    if (!this.#carets) {
      const isFix = /^ /.test(text) && /[~^]/.test(carets[text.search(/\S/)] ?? "");
      if (isFix) this.#readAnnotation(text.trim());
      return isFix;
    }
    const [source, earlier] = this.#host.before();
    if (source && !earlier) this.#host.claim(source);
    return true;
  }

  #readAnnotation(text: string): void {
    const swift = /^[|`]- ((?:error|warning|note|remark): )(.*)$/.exec(text);
    const label = swift?.[2] ?? text.replace(/^[\s|~^]*/, "");
    const said = `${this.#open?.message} ${this.#open?.details?.at(-1) ?? ""}`;
    const isLabel = this.#lastExcerpt.endsWith("|");
    if (swift) {
      const place = this.#excerptLine === this.#open?.line ? "" : `${this.#excerptLine}: `;
      if (!said.includes(label)) this.#detail(place + swift[1] + label);
    } else if (!this.#inLibraryCandidate && label.split(isLabel ? " " : / {2,}/).some((part) => !said.includes(part))) {
      this.#detail(isLabel ? label.replace(/ {2,}/g, ", ") : `fix: ${label}`);
    }
  }

  #detail(text: string): void {
    if (!this.#open) return;
    const details = this.#open.details ??= [];
    if (details.at(-1) !== text) details.push(text);
  }
}
