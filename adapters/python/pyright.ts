import { DiagnosticReader, toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader } from "../types.ts";

const DIAGNOSTIC =
  /^ {2}(?<file>(?:[A-Za-z]:)?[^\s:][^:]*\.(?:pyi?|ipynb)):(?<line>\d+):(?<column>\d+) - (?<severity>error|warning|information|note): (?<message>.+)$/;
/** The reasons under a message are indented with no-break spaces, which sets them apart from other programs' lines. */
const REASON = /^ {2,4}\u00a0[\u00a0 ]*(.+)$/;
const RULE = / \((report\w+)\)$/;
const TOTALS = /^\d+ errors?, \d+ warnings?, \d+ (?:informations?|notes?) ?$/;

export function createReader(host: Host): Reader {
  return new PyrightReader(host, "pyright");
}

class PyrightReader extends DiagnosticReader {
  read({ text }: Line): boolean {
    const groups = DIAGNOSTIC.exec(text)?.groups;
    if (groups) {
      const [heading] = this.host.before();
      if (heading?.text === groups.file) this.host.claim(heading);
      const diagnostic = toDiagnostic(groups);
      diagnostic.message = takeRule(diagnostic, diagnostic.message);
      this.diagnostics.push(diagnostic);
      this.state = "running";
      return true;
    }
    const last = this.diagnostics.at(-1);
    if (!last) return false;
    const reason = REASON.exec(text)?.[1];
    if (reason) (last.details ??= []).push(takeRule(last, reason));
    else if (TOTALS.test(text)) this.close();
    else return false;
    return true;
  }
}

/** The rule stands at the end of a diagnostic's last line. */
function takeRule(diagnostic: Diagnostic, text: string): string {
  const rule = RULE.exec(text);
  if (!rule) return text;
  diagnostic.code = rule[1];
  return text.slice(0, rule.index);
}
