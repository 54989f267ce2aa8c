import { isRustLibrary } from "../../src/formats/traces/rust.ts";
import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic } from "../types.ts";

export const HEADING = /^(?<severity>error|warning)(?:\[(?<code>E\d+)\])?: (?<message>.+)$/;
export const ARROW = /^ {0,9}(?:-->|:::) (.+):(\d+):(\d+)$/;

const SOURCE = /^ {0,9}(\d+) ([|+~-])(?: (.*))?$/;
const ANNOTATION = /^(?: {1,9}\||\.\.\.(?= |$))[ |_^~+/\\-]*(.*)$/;
/** The underline of a second label on the same line. */
const NEXT_MARKS = / {2,200}[\^-]{2,200} /g;
const REMARK = /^(?: {1,9}= )?((?:note|help|warning): .*)$/;
const LINT = /^note: `(?:#\[\w+\(|-[DWF] )([\w:-]+)[^`]*`.* (?:on by default|implied by `.+`)$/;
const CLIPPY_LINK = /^help: for further information visit \S+rust-clippy\S+#(\w+)$/;
const BOILERPLATE = new RegExp(
  "^(?:help: to override `-|note: this (?:error|warning) originates in |note: some arguments are omitted" +
    '|note: +(?:LC_ALL=|"[^" ]+" ")|note: the (?:full (?:type )?name|lint level is defined here)' +
    "|note: (?:see <http\\S+ for more information|for more information, (?:see|visit) <?http)" +
    "|note: `\\w+` has (?:a )?derived impls? for the traits? .+ ignored during dead code analysis$" +
    "|note: consider using `--verbose`|collect2: error: ld returned|>>> {8})",
);
/** Labels that only point at the source, which is not shown. */
const POINTER =
  /^(?:required by this bound in |required by a bound (?:introduced by this call|in this [a-z ]+$)|in this function$|[a-z ]+ in this (?:implementation|enum|struct|trait|variant)$|similarly named .+ defined here$)/;

/** Labels that add nothing where they stand on the heading's own line. */
const OBVIOUS =
  /^(?:expected due to this|unknown field|not found in (?:this scope|`[\w:]+`)|arguments to this [a-z ]+ are incorrect)$/;

/** Reads the lines under one of rustc's headings: keeps labels, notes and suggested code, and drops the excerpts. */
export class RustcDiagnostic {
  readonly #diagnostic: Diagnostic;
  readonly #details: string[] = [];
  /** The file and line of the excerpt being read, and its text. */
  #file?: string;
  #line = 0;
  #source = "";
  /** The place that the last heading named. A label there needs none of its own. */
  #headingLine?: number;
  #remark = "";
  /** The source line of the last label, and how many details there were with it. */
  #lastLabel = "";
  /** The changes under a `help:` heading. */
  #changes?: { line: number; sign: string; text: string; column?: number }[];

  constructor(heading: string) {
    this.#diagnostic = toDiagnostic(HEADING.exec(heading)!.groups!);
  }

  /** False for a line that is no part of the diagnostic. */
  read(text: string): boolean {
    let match;
    if ((match = ARROW.exec(text))) this.#readPlace(match);
    else if ((match = SOURCE.exec(text))) this.#readSource(match);
    else if ((match = ANNOTATION.exec(text))) this.#readAnnotation(text, match[1].replace(NEXT_MARKS, "; "));
    else if ((match = REMARK.exec(text))) this.#readRemark(match[1], text.startsWith("help"));
    else if (text.startsWith("      ")) this.#add(text.trim());
    else return false;
    return true;
  }

  finish(): Diagnostic {
    this.#flushChanges();
    return { ...this.#diagnostic, details: this.#details };
  }

  #readPlace([text, file, line, column]: RegExpExecArray): void {
    const diagnostic = this.#diagnostic;
    this.#file = file;
    this.#headingLine = text.includes("-->") ? Number(line) : undefined;
    if (!diagnostic.file) {
      Object.assign(diagnostic, { file, line: Number(line), column: Number(column) });
      return;
    }
    if (!this.#headingLine || this.#details.at(-1) !== this.#remark) return;
    const heading = this.#details.pop()!;
    if (!isRustLibrary(file)) this.#details.push(this.#prefix(this.#headingLine, diagnostic.line) + heading);
    else if (!heading.endsWith(" defined here")) this.#details.push(heading);
  }

  #readSource([, line, sign, text = ""]: RegExpExecArray): void {
    this.#line = Number(line);
    this.#source = text;
    if (sign !== "|") (this.#changes ??= []).push({ line: this.#line, sign, text });
  }

  #readAnnotation(text: string, label: string): void {
    if (label === "") {
      const column = text.slice(text.indexOf("|") + 2).search(/[+~]/);
      if (column >= 0) this.#changes?.push({ line: this.#line, sign: "~", text: this.#source, column });
      return;
    }
    const prefix = this.#prefix(this.#line, this.#headingLine);
    const isObvious = prefix === "" && (OBVIOUS.test(label) || this.#diagnostic.message.includes(label));
    if (isObvious || label === this.#diagnostic.message || POINTER.test(label)) return;
    // The labels of one source line share a line.
    const { length } = this.#details;
    if (this.#lastLabel === `${this.#line} ${length}`) this.#details[length - 1] += `; ${label}`;
    else this.#details.push(prefix + label);
    this.#lastLabel = `${this.#line} ${this.#details.length}`;
  }

  #readRemark(remark: string, suggests: boolean): void {
    this.#flushChanges();
    this.#remark = remark;
    if (suggests) this.#changes = [];
    const lint = LINT.exec(remark)?.[1] ?? CLIPPY_LINK.exec(remark)?.[1];
    if (lint) this.#diagnostic.code ??= lint.replace("clippy::", "").replaceAll("-", "_");
    else if (remark !== "note: in this macro invocation" || !isRustLibrary(this.#file ?? "")) this.#add(remark);
  }

  /** Shows the code as it would be after the change; what it is now can be read in the file. */
  #flushChanges(): void {
    const changes = this.#changes?.filter(({ text }) => text.trim() !== "") ?? [];
    this.#changes = undefined;
    const rewritten = new Set(changes.filter(({ sign }) => sign === "+").map(({ line }) => line));
    const shown = changes.filter(({ line, sign }) => sign !== "-" || !rewritten.has(line));
    const [{ line, sign, text, column } = { line: 0, sign: "-", text: "" }] = shown;
    if (shown.length === 1 && sign !== "-" && line === this.#diagnostic.line && this.#details.at(-1) === this.#remark) {
      const old = changes.find((change) => change.sign === "-")?.text ?? "";
      const name = this.#remark.includes(" similar name") && wordAt(text, column ?? firstDifference(old, text));
      this.#details[this.#details.length - 1] += name ? `: \`${name}\`` : `: ${text.trim()}`;
    } else for (const { line, sign, text } of shown) this.#details.push(`${line} ${sign} ${text.trim()}`);
  }

  #prefix(line: number, knownLine?: number): string {
    if (this.#file === this.#diagnostic.file) return line === knownLine ? "" : `${line}: `;
    const isNamed = line === this.#headingLine && this.#details.at(-1)?.startsWith(`${this.#file}:`);
    return isNamed || isRustLibrary(this.#file ?? "") ? "" : `${this.#file}:${line}: `;
  }

  #add(detail: string): void {
    if (detail !== "" && !BOILERPLATE.test(detail)) this.#details.push(detail);
  }
}

function firstDifference(a: string, b: string): number {
  let index = 0;
  while (index < b.length && a[index] === b[index]) index++;
  return index;
}

/** The name that holds a column or ends at it. Columns are only exact in ASCII. */
function wordAt(text: string, column: number): string | undefined {
  if (/[^ -~]/.test(text)) return undefined;
  return [...text.matchAll(/\w+/g)].find((word) => word.index <= column && column <= word.index + word[0].length)?.[0];
}
