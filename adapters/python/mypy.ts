import { DiagnosticReader, linesBefore, toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader } from "../types.ts";

const DIAGNOSTIC =
  /^(?<file>(?:[A-Za-z]:)?[^\s:][^:]*\.pyi?):(?<line>\d+)(?::(?<column>\d+))?(?::\d+:\d+)?: (?<severity>error|warning|note):(?: (?<message>.*))?$/;
const CODE = / \[([a-z][a-z-]*)\]$/;
const CONTEXT = /^[^:]+\.pyi?: note: (?:In (?:function|member|class) .*|At top level):$/;
const LINK = /^See https:\/\/mypy\.(?:readthedocs|rtfd)\.io\/\S+(?: for more info)?$/;
const CARETS = /^ {4,}\^~*(?:\.\.\.)?$/;
const MOST_WRAPPED_LINES = 30;
const FOUND = /^Found \d+ errors? in \d+ files? \((?:checked \d+ source files?|(errors prevented further checking))\)$/;

export function createReader(host: Host): Reader {
  return new MypyReader(host, "mypy");
}

class MypyReader extends DiagnosticReader {
  #linesSince = 0;

  read({ text }: Line): boolean {
    const groups = DIAGNOSTIC.exec(text)?.groups;
    if (groups) this.#add(toDiagnostic(groups));
    if (groups || CONTEXT.test(text)) return true;
    if (this.diagnostics.length === 0) return false;
    // A run under pre-commit has no closing line, so the reader waits for its next cue.
    this.#linesSince++;
    if (this.#linesSince > MOST_WRAPPED_LINES) this.state = "idle";
    if (CARETS.test(text)) return this.#readPretty();
    const found = FOUND.exec(text);
    if (!found && !text.startsWith("Success: no issues found in ")) return false;
    this.close(found ? found[1] : text);
    return true;
  }

  #add(diagnostic: Diagnostic): void {
    this.state = "running";
    this.#linesSince = 0;
    takeCode(diagnostic);
    const { severity, file, line, message } = diagnostic;
    const last = this.diagnostics.at(-1);
    if (severity === "note" && LINK.test(message)) return;
    if (severity === "note" && last?.file === file && last?.line === line) (last!.details ??= []).push(message);
    else this.diagnostics.push(diagnostic);
  }

  /** `--pretty` wraps the message, then shows the source line above its carets. */
  #readPretty(): boolean {
    const [source, ...wrapped] = linesBefore(this.host, MOST_WRAPPED_LINES + 1).reverse();
    if (wrapped.length === MOST_WRAPPED_LINES) return false;
    const last = this.diagnostics.at(-1);
    if (!last || !source?.text.startsWith("    ")) return false;
    if (wrapped.length > 0 && (last.code || !CODE.test(` ${wrapped[0].text}`))) return false;
    this.host.claim(source);
    for (const line of wrapped.reverse()) {
      last.message += ` ${line.text.trim()}`;
      this.host.claim(line);
    }
    if (!last.code) takeCode(last);
    return true;
  }
}

function takeCode(diagnostic: Diagnostic): void {
  const code = diagnostic.severity === "note" ? null : CODE.exec(diagnostic.message);
  if (!code) return;
  diagnostic.code = code[1];
  diagnostic.message = diagnostic.message.slice(0, code.index).trimEnd();
}
