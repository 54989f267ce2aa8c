import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";

const FINDING =
  /^(?:vet(?:\.exe)?: )?(?<file>(?:[A-Za-z]:)?[^\s:]+\.go):(?<line>\d+)(?::(?<column>\d+))?: (?<message>\S.*)$/;
const PACKAGE = /^(?:\S+\.go:1: : )?# \S+(?: \[\S+\])?$/;
const LINTER = /^(?<message>.+) \((?<code>[a-z][a-z\d_]+)\)$/;
const DOWNLOAD = /^go: (?:(?:downloading|extracting|finding|found \S+ in) \S+ v\S+|finding module for package \S+)$/;
/** What the compiler says of its optimisations under `-gcflags`. It was asked for, and is no error. */
const REMARK =
  /^(?:can(?:not)? inline |inlining call to |moved to heap: |leaking (?:param|closure)|(?:PGO )?devirtualizing |Found Is(?:Slice)?InBounds$|\S+ capturing by (?:value|ref): )| (?:escapes to heap(?: in \S+)?:?|does not escape)$/;
const REMARK_FLAG = /(?:^|[= ])-(?:m(?:[= ]|$)|d=)/;

/** Reads the compiler, `go vet` and golangci-lint, which share one format and pass on each other's findings. */
export function createReader(host: Host): Reader {
  return new BuildReader(host);
}

class BuildReader implements Reader {
  readonly #host: Host;
  readonly #asksForRemarks: boolean;
  readonly #diagnostics: Diagnostic[] = [];
  /** `compiler` is below a `# package` line. A linter's finding is followed by its `source` line and a `caret`. */
  #stage: "idle" | "compiler" | "finding" | "source" | "caret" | "totals" = "idle";
  #stream = "";
  #isLinter = false;

  constructor(host: Host) {
    this.#host = host;
    this.#asksForRemarks = host.args?.some((arg) => REMARK_FLAG.test(arg)) ?? false;
  }

  get state(): ReaderState {
    return this.#stage === "idle" ? "idle" : "running";
  }

  read({ text, stream }: Line): boolean {
    if (this.#stage !== "idle" && stream !== this.#stream) return false;
    this.#stream = stream;
    if (this.#readFollowUp(text) || this.#readFinding(text) || this.#readTotals(text)) return true;
    this.#stage = this.#stage === "source" ? "caret" : "idle";
    return DOWNLOAD.test(text);
  }

  finish(): void {
    const tool = this.#isLinter ? "golangci_lint" : "go";
    if (this.#diagnostics.length > 0) this.#host.report({ tool, diagnostics: this.#diagnostics });
  }

  #readFinding(text: string): boolean {
    const groups = FINDING.exec(text)?.groups;
    if (!groups || this.#asksForRemarks || REMARK.test(groups.message)) return false;
    const isCompiler = this.#claimPackageLines() || this.#stage === "compiler";
    const linted = isCompiler && !text.endsWith(" (typecheck)") ? undefined : LINTER.exec(groups.message)?.groups;
    // With neither a column nor a package above it, this is how Go programs log.
    if (!groups.column && !isCompiler && !(linted && (this.#isLinter || this.#host.args))) return false;
    this.#diagnostics.push(toDiagnostic({ ...groups, ...linted }));
    this.#isLinter ||= Boolean(linted);
    this.#stage = linted ? "source" : isCompiler ? "compiler" : "finding";
    return true;
  }

  #claimPackageLines(): boolean {
    const [first, second] = this.#host.before();
    if (!first || !PACKAGE.test(first.text)) return false;
    this.#host.claim(first);
    // The findings of vet in a test's package have a second heading, in brackets.
    if (second && first.text === `# [${second.text.slice(2)}]`) this.#host.claim(second);
    return true;
  }

  #readFollowUp(text: string): boolean {
    if (this.#stage === "caret" && /^\s*\^$/.test(text)) {
      const [source] = this.#host.before();
      if (source) this.#host.claim(source);
      this.#stage = "idle";
      return true;
    }
    if ((this.#stage !== "compiler" && this.#stage !== "finding") || !text.startsWith("\t")) return false;
    (this.#diagnostics.at(-1)!.details ??= []).push(text.trim());
    return true;
  }

  #readTotals(text: string): boolean {
    if (this.#stage === "totals") return /^\* \w+: \d+$/.test(text);
    if (!this.#isLinter || !/^\d+ issues:$/.test(text)) return false;
    this.#stage = "totals";
    return true;
  }
}
