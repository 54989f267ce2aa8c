import type { Diagnostic, Host, Line, Reader, Report } from "../types.ts";
import { ToolchainReader } from "./toolchain-reader.ts";
import { XcodeSteps } from "./xcode-steps.ts";

export { resultBundle as sideFile } from "./result-bundle.ts";

const VERDICT = /^\*\* ([A-Z ]+ (?:SUCCEEDED|FAILED|INTERRUPTED)) \*\*(?: \[[\d.]+ sec\])?$/;
const RECAP =
  /^(?:The following build commands failed|Testing failed|Failing tests|Test session results(?:, code coverage,)? and logs):$/;
const BUILD_FAILED =
  /^(?:Testing cancelled because the build failed\.|Command \w+ failed with a nonzero exit code|Linker command failed .*)$/;

export function createReader(host: Host): Reader {
  return new XcodebuildReader(host);
}

class XcodebuildReader extends ToolchainReader {
  readonly #steps: XcodeSteps;
  readonly #verdicts = new Set<string>();
  /** The lists at the end, each with its heading. Their stream may be ahead of the other, so they are judged last. */
  readonly #recaps: Line[][] = [];
  #recap?: Line[];
  #awaitsVerdict = false;

  constructor(host: Host) {
    super(host);
    this.#steps = new XcodeSteps(host);
  }

  protected readDriver(line: Line): boolean {
    const { text } = line;
    const verdict = VERDICT.exec(text)?.[1];
    if (RECAP.test(text)) this.#recaps.push(this.#recap = [line]);
    else if (this.#recap && /^(?:\t|\(\d+ failures?\)$)/.test(text)) this.#recap.push(line);
    else if (verdict) {
      this.#verdicts.add(verdict);
      this.#awaitsVerdict &&= verdict === "CLEAN SUCCEEDED";
      return true;
    } else {
      if (text === "Command line invocation:") this.#awaitsVerdict = true;
      if (text !== "" && line.stream === this.#recap?.[0].stream) this.#recap = undefined;
      const claimed = this.#steps.read(text);
      this.isBuilding ||= claimed && (this.#awaitsVerdict || this.#steps.hasSteps) && !this.results.hasRun;
      return claimed || (text === "" && this.#recap !== undefined);
    }
    return false;
  }

  protected override get isExpecting(): boolean {
    return super.isExpecting || this.#recap !== undefined;
  }

  protected report(diagnostics: Diagnostic[], tests?: Omit<Report, "tool">): Report[] {
    for (const recap of this.#recaps) this.#judge(recap, diagnostics);
    const { failures } = this.results;
    const unfinished = tests?.unfinished || (this.#awaitsVerdict && this.#steps.hasSteps) || undefined;
    if (this.#verdicts.size > 1 || unfinished) this.#verdicts.delete("CLEAN SUCCEEDED");
    const verdict = [...this.#verdicts].join(", ") || undefined;
    if (!verdict && !tests && !unfinished && diagnostics.length + failures.length === 0) return [];
    return [{ tool: "xcodebuild", ...tests, failures, verdict, diagnostics, unfinished }];
  }

  /** Claims what a closing list repeats, and its heading if that is all of it. */
  #judge([heading, ...entries]: Line[], diagnostics: Diagnostic[]): void {
    const { failures } = this.results;
    const hasErrors = this.hasErrors;
    const messages = new Set([...diagnostics, ...failures].map(({ message }) => message.toLowerCase()));
    const failed = new Set(failures.map(({ id }) => methodOf(id)));
    const isSaid = (text: string): boolean => {
      if (heading.text.startsWith("The following")) return hasErrors && !text.startsWith("PhaseScriptExecution");
      if (heading.text.startsWith("Testing")) {
        return messages.has(text.toLowerCase()) || (hasErrors && BUILD_FAILED.test(text));
      }
      // The bundle is where to look when nothing else says why tests failed.
      if (heading.text.startsWith("Test session")) {
        return this.#verdicts.has("TEST SUCCEEDED") || hasErrors || failures.some(({ line }) => line);
      }
      if (!text.endsWith(":") && !failed.has(methodOf(text))) failures.push({ id: text, message: "failed" });
      return true;
    };
    const said = entries.filter(({ text }) => isSaid(text.trim()));
    for (const line of said.length === entries.length ? [heading, ...said] : said) this.host.claim(line);
  }
}

/** The lists spell a test in several ways, and only the method's name is in all of them. */
function methodOf(id: string): string {
  return id.split("(", 1)[0].split(/[./ \]]/).findLast(Boolean) ?? id;
}
