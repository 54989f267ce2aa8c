import { DiagnosticReader, toDiagnostic } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";

const FILE = /^ {2}(\S+?\.\w+)(?::\d+:\d+)?$/;
const ROW = /^ {2}(?<mark>[✖×⚠‼]) +(?<line>\d+):(?<column>\d+) +(?<rest>\S.*)$/;
const RULE = /^@?[a-z][\w-]*(?:\/[\w-]+)*$/;
const TOTAL = /^ {2}\d+ (?:errors?|warnings?)$/;

/** Reads the format of eslint-formatter-pretty, which tsd and XO print. Only XO's rows end in a rule's name. */
export function createReader(host: Host): Reader {
  return new PrettyReader(host, "tsd");
}

class PrettyReader extends DiagnosticReader {
  #file: string | undefined;
  /** tsd pads a message's last line to the width of the column. */
  #continues = false;

  read({ text }: Line): boolean {
    const row = ROW.exec(text)?.groups;
    if (row) return this.#readRow(row);
    if (this.state === "idle") return false;
    const open = this.diagnostics.at(-1)!;
    if (this.#continues && text.startsWith("  ")) {
      (open.details ??= []).push(text.trim());
      this.#continues = !text.endsWith("  ");
      return true;
    }
    if (text === "" || TOTAL.test(text)) return true;
    if (!FILE.test(text)) this.close();
    return false;
  }

  protected override close(): void {
    const diagnostics = this.diagnostics.splice(0);
    const tool = diagnostics.some(({ code }) => code) ? "xo" : "tsd";
    if (diagnostics.length > 0) this.host.report({ tool, diagnostics });
    super.close();
  }

  #readRow({ mark, rest, ...place }: Record<string, string>): boolean {
    const [above, blank] = this.host.before();
    const file = FILE.exec(above?.text ?? "")?.[1];
    if (file) {
      this.host.claim(above);
      if (blank?.text === "") this.host.claim(blank);
    } else if (this.state === "idle" && !this.host.partial) return false;
    this.#file = file ?? (this.state === "running" ? this.#file : undefined);
    const gap = rest.trimEnd().lastIndexOf("  ");
    const code = gap > 0 && RULE.test(rest.slice(gap).trim()) ? rest.slice(gap).trim() : undefined;
    const message = (code ? rest.slice(0, gap) : rest).trimEnd();
    const severity = "✖×".includes(mark) ? "error" : "warning";
    this.diagnostics.push(toDiagnostic({ ...place, file: this.#file, severity, code, message }));
    this.#continues = !code && !rest.endsWith("  ");
    this.state = "running";
    return true;
  }
}
