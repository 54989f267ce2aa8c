import { DiagnosticReader, toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader } from "../types.ts";

/** MSBuild's form. The codes leave out other users of it, such as tsc and MSVC. */
const DIAGNOSTIC =
  /^ {0,9}(?:\d+>)?(?<file>\S.{0,400}?)(?:\((?<line>\d+),(?<column>\d+)[\d,]*\))? ?: (?<severity>error|warning) (?<code>(?!TS\d|C\d|LNK\d)[A-Za-z]+\d+): (?<message>.*)$/;
const START = /^(?: {2}Determining projects to restore\.\.\.|MSBuild version \S+ for \.NET.*)$/;
const NOISE =
  /^(?: {2}(?:Restored \S.*\)\.|Failed to restore \S.*\)\.|(?:All|\d+ of \d+) projects are up-to-date for restore\.|[\w.-]+ -> \S.*)| {4}\d+ (?:Warning|Error)\(s\))?$/;
const VERDICT = /^Build (?:succeeded|FAILED)(?=\.$)/;

export function createReader(host: Host): Reader {
  return new BuildReader(host, "dotnet_build");
}

class BuildReader extends DiagnosticReader {
  #verdict: string | undefined;

  read({ text }: Line): boolean {
    const groups = /: (?:error|warning) /.test(text) ? DIAGNOSTIC.exec(text)?.groups : undefined;
    const verdict = VERDICT.exec(text)?.[0];
    if (groups) this.#add(toDiagnostic(groups));
    else if (verdict) this.#verdict = verdict;
    else if (!START.test(text)) {
      if (this.state === "idle") return false;
      const elapsed = text.startsWith("Time Elapsed ");
      // `dotnet test` and `dotnet run` go on without a summary of the build.
      if (elapsed || text.startsWith("Test run for ")) this.close();
      return elapsed || NOISE.test(text);
    }
    this.state = "running";
    return true;
  }

  #add(diagnostic: Diagnostic): void {
    const project = diagnostic.message.lastIndexOf(" [");
    if (project >= 0 && /\.(?:\w\w?proj|slnx?)(?:\]$|::)/.test(diagnostic.message.slice(project))) {
      diagnostic.message = diagnostic.message.slice(0, project);
    }
    if (/^(?:MSBUILD|CSC|FSC|VBC)$/.test(diagnostic.file!)) diagnostic.file = undefined;
    this.diagnostics.push(diagnostic);
  }

  protected override close(): void {
    super.close(this.diagnostics.some(({ severity }) => severity === "error") ? undefined : this.#verdict);
    this.#verdict = undefined;
  }
}
