import { CompilerDiagnostics } from "../c/compiler-diagnostics.ts";
import { LinkerDiagnostics } from "../c/linker-diagnostics.ts";
import { TestRun, toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { SwiftTestingReader } from "./swift-testing-reader.ts";
import { XctestReader } from "./xctest-reader.ts";

const PACKAGES = new RegExp(
  "^(?:(?:Fetching|Fetched|Updating|Updated)(?: from)? (?:https?://|git@)|Comput(?:ing version for|ed) (?:https?://|git@)" +
    "|Creating working copy (?:for|of) |Working copy of \\S+ resolved at |Checking out \\S+ of package )",
);
const LINKING = /^(?:\[\d+\/\d+\] Linking (.+)$|Ld .* \(in target '([^']+)' )/;
const UNPLACED = /^(?:(?<file>\/[^:]+): ?)?(?<severity>error|warning): (?<message>.+)$/;
const ECHO =
  /^(?:error: (?:[\w-]+ command failed with exit code \d+ \(use -v|fatalError$)|Command (?:Swift\w+|Compile\w+|EmitSwiftModule|Ld) failed with a nonzero exit code|\d+ (?:warning|error)s?(?: and \d+ errors?)? generated\.$)/;

/** What SwiftPM and xcodebuild have in common: the compilers, the linker and both test libraries. */
export abstract class ToolchainReader implements Reader {
  state: ReaderState = "idle";
  protected readonly host: Host;
  /** One command runs both test libraries in turn. Tests are counted by their lines, as the totals count assertions. */
  protected readonly run = new TestRun();
  protected readonly compiler: CompilerDiagnostics;
  /** Between a build's first line and its last, a diagnostic is the build's whatever its file. */
  protected isBuilding = false;
  /** Lines that say no more than that the build failed. They may come before the errors do. */
  protected readonly echoes: Line[] = [];
  readonly #linker: LinkerDiagnostics;
  readonly #xctest: XctestReader;
  readonly #testing: SwiftTestingReader;
  #skipsBlank = false;

  constructor(host: Host) {
    this.host = host;
    this.compiler = new CompilerDiagnostics(host, (file) => this.isBuilding || file.endsWith(".swift"));
    this.#linker = new LinkerDiagnostics((diagnostic) => this.compiler.add(diagnostic));
    this.#xctest = new XctestReader(host, this.run);
    this.#testing = new SwiftTestingReader(host, this.run);
  }

  /** Reads the lines of the tool that drives the build. */
  protected abstract readDriver(line: Line): boolean;
  protected abstract report(diagnostics: Diagnostic[], tests?: Omit<Report, "tool">): void;

  read(line: Line): boolean {
    // The summary of xcodebuild, or a new build, is the only end that a dead test process gets.
    if (/^(?:\*\* TEST |Test session results|Building for \w+\.{3}$|Restarting after )/.test(line.text)) {
      this.#testing.finish();
    }
    const claimed = this.#readTests(line) ?? this.#readBuild(line);
    this.#skipsBlank = claimed;
    if (this.#xctest.inTest || this.#testing.inRecord) this.state = "record";
    else this.state = claimed || this.isExpecting ? "running" : "idle";
    return claimed;
  }

  finish(): void {
    this.#xctest.finish();
    this.#testing.finish();
    this.compiler.close();
    const { started, seen: counts, failures, seconds, running } = this.run;
    const unfinished = this.#xctest.unfinished || this.#testing.unfinished || undefined;
    this.report(this.compiler.list, started ? { counts, failures, seconds, running, unfinished } : undefined);
    if (this.hasErrors) { for (const line of this.echoes) this.host.claim(line); }
  }

  /** Whether lines without a cue may follow. */
  protected get isExpecting(): boolean {
    return this.isBuilding || this.run.started;
  }

  protected get hasErrors(): boolean {
    return this.compiler.list.some(({ severity }) => severity === "error");
  }

  /** Undefined for a line that is neither a test library's nor a test's. */
  #readTests(line: Line): boolean | undefined {
    const claimed = (!this.#testing.inRecord && this.#xctest.read(line)) ||
      (!this.#xctest.inTest && this.#testing.read(line));
    if (claimed) this.isBuilding = false;
    return claimed || (this.#xctest.inTest || this.#testing.inRecord ? false : undefined);
  }

  #readBuild(line: Line): boolean {
    const { text } = line;
    const target = LINKING.exec(text);
    if (target) this.#linker.announce(target[1] ?? target[2]);
    if (this.readDriver(line) || (text === "" && this.#skipsBlank)) return true;
    if (this.#testing.isOpen || (!this.isBuilding && text.includes(" Violation: "))) return false;
    if (this.compiler.read(text)) return true;
    if (ECHO.test(text)) {
      this.echoes.push(line);
      return text.endsWith(" generated.") && this.isBuilding;
    }
    if (!this.isBuilding) {
      return PACKAGES.test(text) && (this.host.args !== undefined || /\.git\b|working copy/i.test(text));
    }
    if (PACKAGES.test(text) || this.#linker.read(text)) return true;
    const unplaced = UNPLACED.exec(text)?.groups;
    if (unplaced) this.compiler.add(toDiagnostic(unplaced));
    return unplaced !== undefined;
  }
}
