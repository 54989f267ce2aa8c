import type { Diagnostic, Host, Line, Reader, Report } from "../types.ts";
import { ToolchainReader } from "./toolchain-reader.ts";

const VERDICT = /^\*\* ([A-Z ]+ (?:SUCCEEDED|FAILED|INTERRUPTED)) \*\*(?: \[[\d.]+ sec\])?$/;
const RECAP =
  /^(?:The following build commands failed|Testing failed|Failing tests|Test session results(?:, code coverage,)? and logs):$/;
/** A failed script is not among these, since the list alone names it. */
const FAILED_STEP =
  /^(?!PhaseScriptExecution)(?:[A-Z]\w+ (?:normal |\/|.*\(in target ')|(?:Building|Testing|Archiving) (?:project|workspace) |\(\d+ failures?\)$)/;
const BUILD_FAILED =
  /^(?:Testing cancelled because the build failed\.|Command \w+ failed with a nonzero exit code|Linker command failed .*)$/;
/** Headings, and the indented lines under each that say nothing more. */
const SECTIONS: [heading: RegExp, body: RegExp][] = [
  [
    /^(?:[A-Z][A-Za-z]+(?:\\ \w+)* (?:.* )?\(in target '[^']+' from project '[^']+'(?: at path '[^']+')?\)$|(?:CreateBuildDirectory|ClangStatCache|WriteAuxiliaryFile|ExecuteExternalTool|SwiftExplicitDependency\w+|PrecompileModule) \S)/,
    /^ {4}(?:$|cd |export |builtin-|write-file |\/(?:(?:[^\s\\]|\\.)*\/)?(?:s?bin|libexec|Library|Developer|Toolchains|DerivedData)\/\S*(?<!:)(?: |$)|Using response file: |Signing Identity: |Provisioning Profile: | +\([\da-f-]+\)$)/,
  ],
  [/^Command line invocation:$/, /^ {4}\S*xcodebuild\b/],
  [/^(?:User defaults|Build settings) from command line:$/, /^ {4}\S+ =/],
  [/^Writing result bundle at path:$/, /^\t.*\.xcresult$/],
  [/^Resolved source packages:$/, /^ {2}[^\s:][^:]*: (?:\/|\w+:\/\/|git@|\(null\))/],
  [/^note: Target dependency graph \(/, /^ {4}(?:Target '| {4}➜ )/],
  [/^\/\* com\.apple\.\w+\.compilation-results \*\/$/, /^\/[^:]+(?:\.\w+|\/)$/],
  [/^--- xcodebuild: WARNING: Using the first of multiple matching destinations:$/, /^\{ platform:/],
];
const FLAGS = /^'?-(?:target|std|[DIFWOfg]|isysroot|ivfsoverlay|iquote)\S* .*(?<= )'?-[A-Za-z]/;
const ENTITLEMENT = /^(?: {4}Entitlements:$| {4}\{$|\}$| {4,}(?:\S.{0,300} = .*[;({]|[)}][;,]?|"[^"]*",?|[\w.]+,?)$)/;
const NOISE = new RegExp(
  "^(?:(?:Resolve Package Graph|Prepare packages|Compute\\w+DependencyGraph|GatherProvisioningInputs|CreateBuild\\w+" +
    "|SendProjectDescription|Testing started(?: on '.+')?|Ignoring --strip-bitcode because --sign was not passed" +
    "|Computing target dependency graph and provisioning inputs|Create build description|Analyze workspace" +
    "|/\\* com\\.apple\\.\\w+\\.(?:document\\.)?(?:notices|warnings|errors) \\*/)$|Build description (?:signature|path): " +
    "|note: (?:Using codesigning identity override|Building targets in |Using new build system|Planning|Build preparation" +
    "|Metadata extraction skipped|Removed stale file |Run script build phase |Emplaced |Disabling (?:previews|hardened runtime))" +
    "|/[^:]+:1:1: note: detected encoding of input file |/[^:]+: replacing existing signature$" +
    "|[\\d :.-]{23} (?:appintents\\w+\\[[\\d:]+\\] (?!error)|xcodebuild\\[[\\d:]+\\] \\[MT\\] IDETestOperationsObserverDebug: ))",
);

export function createReader(host: Host): Reader {
  return new XcodebuildReader(host);
}

class XcodebuildReader extends ToolchainReader {
  /** Whether a build step has been seen: `xcodebuild -list` has none. */
  #hasSteps = false;
  #body?: RegExp;
  #inEntitlements = false;
  readonly #verdicts = new Set<string>();
  /** The lists at the end, each with its heading. Their stream may be ahead of the other, so they are judged last. */
  readonly #recaps: Line[][] = [];
  #recap?: Line[];
  #awaitsVerdict = false;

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
      const claimed = this.#readStep(text);
      this.isBuilding ||= claimed && (this.#awaitsVerdict || this.#hasSteps) && !this.run.started;
      return claimed || (text === "" && this.#recap !== undefined);
    }
    return false;
  }

  /** Reads a step, its command lines or other progress. */
  #readStep(text: string): boolean {
    if (this.#body?.test(text) || this.#readQuoted(text)) return true;
    const section = SECTIONS.find(([heading]) => heading.test(text)) ?? this.#claimHeading(text);
    // A line of another program, or a warning, may stand inside a step.
    if (section || text === "") {
      this.#body = section?.[1];
      this.#inEntitlements = false;
    }
    this.#hasSteps ||= section === SECTIONS[0];
    return section !== undefined || NOISE.test(text);
  }

  /** Reads what a step quotes: the flags in a response file that it wrote, or the entitlements that it packages. */
  #readQuoted(text: string): boolean {
    if (this.#body !== SECTIONS[0][1]) return false;
    this.#inEntitlements ||= text === "    Entitlements:";
    if (!this.#inEntitlements) return FLAGS.test(text);
    if (text === "}") this.#inEntitlements = false;
    return ENTITLEMENT.test(text);
  }

  /** A step of any name shows itself by the `cd` under it. */
  #claimHeading(text: string): [RegExp, RegExp] | undefined {
    const [heading] = text.startsWith("    cd /") ? this.host.before() : [];
    if (!heading || !/^[A-Z][A-Za-z]+\b(?!:)/.test(heading.text)) return undefined;
    this.host.claim(heading);
    return SECTIONS[0];
  }

  protected override get isExpecting(): boolean {
    return super.isExpecting || this.#recap !== undefined;
  }

  protected report(diagnostics: Diagnostic[], tests?: Omit<Report, "tool">): void {
    for (const recap of this.#recaps) this.#judge(recap, diagnostics);
    const { failures } = this.run;
    const unfinished = tests?.unfinished || (this.#awaitsVerdict && this.#hasSteps) || undefined;
    if (this.#verdicts.size > 1 || unfinished) this.#verdicts.delete("CLEAN SUCCEEDED");
    const verdict = [...this.#verdicts].join(", ") || undefined;
    if (!verdict && !tests && !unfinished && diagnostics.length + failures.length === 0) return;
    this.host.report({ tool: "xcodebuild", ...tests, failures, verdict, diagnostics, unfinished });
  }

  /** Claims what a closing list repeats, and its heading if that is all of it. */
  #judge([heading, ...entries]: Line[], diagnostics: Diagnostic[]): void {
    const { failures } = this.run;
    const hasErrors = this.hasErrors;
    const messages = new Set([...diagnostics, ...failures].map(({ message }) => message.toLowerCase()));
    const failed = new Set(failures.map(({ id }) => methodOf(id)));
    const isSaid = (text: string): boolean => {
      if (heading.text.startsWith("The following")) return hasErrors && FAILED_STEP.test(text);
      if (heading.text.startsWith("Testing")) {
        return messages.has(text.toLowerCase()) || (hasErrors && BUILD_FAILED.test(text));
      }
      // The bundle is where to look when nothing else says why tests failed.
      if (heading.text.startsWith("Test session")) {
        const isExplained = this.#verdicts.has("TEST SUCCEEDED") || hasErrors || failures.some(({ line }) => line);
        return isExplained && text.endsWith(".xcresult");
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
