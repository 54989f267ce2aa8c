import { isLibraryFrame } from "../../src/formats/traces/node.ts";
import { isCodeFrame, linesBefore, parseCounts, toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";

const ROW = /^ {2,8}(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) {2}(?<rest>.+)$/;
const FILE = /^(?:(?:\/|\.\.?[\\/]|[A-Za-z]:[\\/]).*[^\d\s]|<text>|\S*[^\s.]\.[a-z]{1,6})$/;
const RULE = /^@?[\w-]+(?:\/[\w@.-]+)*$/;
const SUMMARY = /^[✖⚠×] \d+ problems? \((?<counts>\d+ errors?, \d+ warnings?)\)$/;
const FIXABLE = /^ {2}(\d+) errors? and (\d+) warnings? potentially fixable with the `--fix` option\.$/;
const ESLINT_FRAME = /[\\/]node_modules[\\/]@?eslint[\\/]|\bnode:/;

/** Reads the default format, `stylish`. */
export function createReader(host: Host): Reader {
  return new EslintReader(host);
}

class EslintReader implements Reader {
  readonly #host: Host;
  /** The totals, while the line that counts fixable problems may still follow. */
  #counts: Record<string, number> | undefined;
  #stage: "idle" | "rows" | "closing" | "crash" | "trace" = "idle";
  #diagnostics: Diagnostic[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#stage === "idle" ? "idle" : "running";
  }

  read({ text }: Line): boolean {
    const row = ROW.exec(text)?.groups;
    if (row && this.#counts) this.finish();
    if (row) return this.#readRow(row);
    if (text === "Oops! Something went wrong! :(") {
      this.#claimBlank();
      this.#stage = "crash";
      return true;
    }
    if (this.#stage === "rows") return this.#readSummary(text) || this.#readMessageEnd(text);
    if (this.#stage === "closing") return this.#readClosing(text);
    return this.#stage !== "idle" && this.#readCrash(text);
  }

  finish(): void {
    const [diagnostics, counts] = [this.#diagnostics.splice(0), this.#counts];
    const ending = counts ? { counts } : { unfinished: true, partial: this.#host.partial };
    if (diagnostics.length > 0) this.#host.report({ tool: "eslint", diagnostics, ...ending });
    this.#counts = undefined;
    this.#stage = "idle";
  }

  #readRow(row: Record<string, string>): boolean {
    const [message, code] = splitRule(row.rest);
    // yamllint has the same layout, with its rule in brackets.
    if (/ {2}\([\w-]+\)$/.test(message)) return false;
    const file = this.#claimFile() ?? this.#diagnostics.at(-1)?.file;
    if (file === undefined) return false;
    this.#diagnostics.push(toDiagnostic({ ...row, file, code, message: message.trimStart() }));
    this.#stage = "rows";
    return true;
  }

  /** A file's heading stands after a blank line, directly above its first row unless something else printed between. */
  #claimFile(): string | undefined {
    const [first, second, third] = this.#host.before();
    for (const [heading, above] of [[first, second], [second, third]]) {
      if (!heading || !FILE.test(heading.text)) continue;
      this.#host.claim(heading);
      if (above?.text === "") this.#host.claim(above);
      return heading.text;
    }
  }

  /** A message of several lines shows where it ends only by the rule's name after its last line. */
  #readMessageEnd(text: string): boolean {
    const open = this.#diagnostics.at(-1)!;
    const [last, code] = splitRule(text);
    if (open.code || !code || !last) return false;
    const earlier = linesBefore(this.#host);
    for (const line of earlier) this.#host.claim(line);
    open.code = code;
    const place = `${open.file}:${open.line}:${open.column}`;
    open.details = [...earlier.map(({ text }) => text), last].filter((text) => text !== place).flatMap(withoutExcerpt);
    return true;
  }

  #readSummary(text: string): boolean {
    const summary = SUMMARY.exec(text)?.groups;
    if (!summary) return false;
    this.#claimBlank();
    this.#counts = parseCounts(summary.counts);
    this.#stage = "closing";
    return true;
  }

  #readClosing(text: string): boolean {
    const fixable = FIXABLE.exec(text);
    if (fixable) this.#counts!.fixable = Number(fixable[1]) + Number(fixable[2]);
    else this.finish();
    return Boolean(fixable) || text === "";
  }

  /** The reason for a crash is printed as it was. Of its trace, a plugin's frame is kept where it is the first. */
  #readCrash(text: string): boolean {
    if (!text.startsWith("    at ")) {
      if (this.#stage === "trace") this.#stage = "idle";
      const [previous] = this.#host.before();
      return !previous && (text === "" || /^ESLint: \d\S+$/.test(text));
    }
    const isFirst = this.#stage === "crash";
    this.#stage = "trace";
    return isFirst ? ESLINT_FRAME.test(text) : isLibraryFrame(text);
  }

  #claimBlank(): void {
    const [previous] = this.#host.before();
    if (previous?.text === "") this.#host.claim(previous);
  }
}

function splitRule(text: string): [message: string, rule?: string] {
  const trimmed = text.trimEnd();
  const gap = trimmed.lastIndexOf("  ");
  const rule = trimmed.slice(gap + 2);
  return gap > 0 && RULE.test(rule) ? [trimmed.slice(0, gap).trimEnd(), rule] : [trimmed];
}

/** Some plugins put a source excerpt into the message. Only the label beside its carets says something new. */
function withoutExcerpt(text: string): string[] {
  if (!isCodeFrame(text)) return text === "" ? [] : [text];
  return /^ *\| *\^+ (\S.*)$/.exec(text)?.slice(1) ?? [];
}
