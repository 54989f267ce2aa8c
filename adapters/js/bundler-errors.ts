import { isLibraryFrame } from "../../src/formats/traces/node.ts";
import { DiagnosticReader, isCodeFrame, toDiagnostic } from "../kit/mod.ts";
import type { Adapter, Diagnostic, Line } from "../types.ts";

const ESBUILD_HEAD = /^[✘X▲] \[(?<severity>ERROR|WARNING)\] (?<message>.+?)(?: \[(?<code>[\w :-]+)\])?$/;
const ESBUILD_PLACE = /^ {4}(?<file>\S.*):(?<line>\d+):(?<column>\d+):$/;
const ESBUILD_EXCERPT = /^ {6,}(?:\d+ )?[│╵](?: +[~^]+$| |$)/;
const ESBUILD_FIX = /^ {6,}╵ +([^~^ ].*)$/;
const ESBUILD_TOTALS = /^(?:\d+ warnings? and )?\d+ (?:errors?|warnings?)$/;
/** The error that esbuild's API throws says each message again. */
const ESBUILD_ECHO = /^Error: Build failed with \d+ errors?:$|^\S.*:\d+:\d+: ERROR: (?<message>.+)$/;

const WEBPACK_HEAD =
  /^(?<severity>ERROR|WARNING)(?:\[\w+\])? in (?<file>\.{0,2}\/\S*?)(?:(?::| |\()(?<line>\d+)[:,](?<column>\d+)[-\d:)]*)?(?: \d+:[\d:-]+)?$/;
const WEBPACK_NOISE = /^ @ \S|^You may need an (?:appropriate|additional) loader to handle|^\[tsl\] ERROR in /;
const WEBPACK_RESOLVING = /^resolve '.*' in '.*'$/;

/** esbuild's messages, which tsup and Vite pass on. */
class EsbuildReader extends DiagnosticReader {
  #said = new Set<string>();

  read({ text }: Line): boolean {
    const head = ESBUILD_HEAD.exec(text)?.groups;
    if (head) {
      this.diagnostics.push(toDiagnostic(head));
      this.#said.add(head.message);
      this.state = "running";
      return true;
    }
    const open = this.state === "running" ? this.diagnostics.at(-1) : undefined;
    if (open && (text === "" || text.startsWith("  ")) && !/^ {2}\S+ +[\d.]+[km]?b/.test(text)) {
      this.#readBody(open, text);
      return true;
    }
    if (open) this.close();
    if (open && ESBUILD_TOTALS.test(text)) return true;
    const echo = this.#said.size > 0 ? ESBUILD_ECHO.exec(text) : null;
    return echo !== null && (!echo.groups!.message || this.#said.has(echo.groups!.message));
  }

  #readBody(open: Diagnostic, text: string): void {
    const place = ESBUILD_PLACE.exec(text)?.groups;
    const fix = ESBUILD_FIX.exec(text)?.[1];
    if (place && !open.file && !open.details) {
      Object.assign(open, { file: place.file, line: Number(place.line), column: Number(place.column) });
    } else if (fix || (text !== "" && !ESBUILD_EXCERPT.test(text))) (open.details ??= []).push(fix ?? text.trim());
  }
}

class WebpackReader extends DiagnosticReader {
  #open: Diagnostic | undefined;
  /** The resolver lists every path that it tried. */
  #inResolving = false;

  read({ text }: Line): boolean {
    const head = WEBPACK_HEAD.exec(text)?.groups;
    if (head) {
      this.diagnostics.push(this.#open = toDiagnostic(head));
      this.state = "running";
      return true;
    }
    const open = this.#open;
    if (text === "") this.#open = undefined;
    else if (!open) this.close();
    if (!open || text === "") return text === "" && this.state === "running";
    this.#inResolving = WEBPACK_RESOLVING.test(text) || (this.#inResolving && text.startsWith("  "));
    if (this.#inResolving || WEBPACK_NOISE.test(text) || isCodeFrame(text) || isLibraryFrame(text)) return true;
    if (open.message === "") open.message = text.trim();
    else (open.details ??= []).push(text);
    return true;
  }
}

export const esbuild: Adapter = { createReader: (host) => new EsbuildReader(host, "esbuild") };
export const webpack: Adapter = { createReader: (host) => new WebpackReader(host, "webpack") };
