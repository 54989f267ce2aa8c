import type { Host } from "../types.ts";

/** Headings, and the indented lines under each that say nothing more. */
const SECTIONS: [heading: RegExp, body: RegExp][] = [
  [
    /^(?:[A-Z][A-Za-z]+(?:\\ \w+)* (?:.* )?\(in target '[^']+' from project '[^']+'(?: at path '[^']+')?\)$|(?:CreateBuildDirectory|ClangStatCache|WriteAuxiliaryFile|ExecuteExternalTool|SwiftExplicitDependency\w+|PrecompileModule) \S)/,
    /^ {4}(?:$|cd |export |builtin-|write-file |\/|Using response file: |Signing Identity: |Provisioning Profile: | +\([\da-f-]+\)$)/,
  ],
  [/^Command line invocation:$/, /^ {4}\S*xcodebuild\b/],
  [/^(?:User defaults|Build settings) from command line:$/, /^ {4}\S+ =/],
  [/^Writing result bundle at path:$/, /^\t.*\.xcresult$/],
  [/^Resolved source packages:$/, /^ {2}[^\s:][^:]*: \S/],
  [/^note: Target dependency graph \(/, /^ {4}(?:Target '| {4}➜ )/],
  [/^\/\* com\.apple\.\w+\.compilation-results \*\/$/, /^\/[^:]+$/],
  [/^--- xcodebuild: WARNING: Using the first of multiple matching destinations:$/, /^\{ platform:/],
];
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

/** Recognises xcodebuild's steps, their command lines and its other progress. */
export class XcodeSteps {
  /** Whether a build step has been seen: `xcodebuild -list` has none. */
  hasSteps = false;
  readonly #host: Host;
  #body?: RegExp;

  constructor(host: Host) {
    this.#host = host;
  }

  read(text: string): boolean {
    if (this.#body?.test(text)) return true;
    const section = SECTIONS.find(([heading]) => heading.test(text)) ?? this.#claimHeading(text);
    this.#body = section?.[1];
    this.hasSteps ||= section === SECTIONS[0];
    return section !== undefined || NOISE.test(text);
  }

  /** A step of any name shows itself by the `cd` under it. */
  #claimHeading(text: string): [RegExp, RegExp] | undefined {
    const [heading] = text.startsWith("    cd /") ? this.#host.before() : [];
    if (!heading || !/^[A-Z][A-Za-z]+\b(?!:)/.test(heading.text)) return undefined;
    this.#host.claim(heading);
    return SECTIONS[0];
  }
}
