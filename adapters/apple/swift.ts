import type { Diagnostic, Host, Line, Reader, Report } from "../types.ts";
import { ToolchainReader } from "./toolchain-reader.ts";

const START = /^(?:Building for (?:debugging|production)\.\.\.|\[\d+\/\d+\] Planning build)$/;
const COMPLETE = /^Build (?:of \w+:? '.+' )?complete! \([\d.]+s\)$/;
const UNHANDLED = /^warning: ('[^']+': found \d+ file\(s\) which are unhandled; .*)$/;
const MANIFEST = /^error: ('[^']+': Invalid manifest) \(compiled with: /;

export function createReader(host: Host): Reader {
  return new SwiftReader(host);
}

/** Reads SwiftPM: a build, and the tests that may follow it. */
class SwiftReader extends ToolchainReader {
  #isComplete = false;
  #unhandledFiles?: string[];

  protected readDriver({ text }: Line): boolean {
    if (this.#unhandledFiles && text.startsWith("    /")) {
      // A dependency's files are not the user's to declare.
      if (!text.includes("/.build/checkouts/")) this.#unhandledFiles.push(text.trim());
      return true;
    }
    this.#unhandledFiles = undefined;
    let match;
    if (START.test(text)) this.isBuilding = true;
    else if (COMPLETE.test(text)) {
      this.isBuilding = false;
      this.#isComplete = true;
    } else if ((match = UNHANDLED.exec(text))) {
      this.compiler.add({ severity: "warning", message: match[1], details: this.#unhandledFiles = [] });
    } else if ((match = MANIFEST.exec(text))) this.compiler.add({ severity: "error", message: `${match[1]} …` });
    else return this.isBuilding && /^\[\d+\/\d+\] /.test(text);
    return true;
  }

  protected report(diagnostics: Diagnostic[], tests?: Omit<Report, "tool">): void {
    const unfinished = (this.isBuilding && !this.hasErrors && this.echoes.length === 0) || undefined;
    const verdict = this.#isComplete && !this.isBuilding && !tests ? "Build complete!" : undefined;
    if (diagnostics.length > 0 || unfinished || verdict) {
      this.host.report({ tool: "swift_build", verdict, diagnostics, unfinished });
    }
    if (tests) this.host.report({ tool: "swift_test", ...tests });
  }
}
