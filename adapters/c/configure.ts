import { plural, someOf } from "../../src/text/plural.ts";
import type { Adapter, Host, Line, Reader, ReaderState } from "../types.ts";

/** How a build system reports its checks of the machine. */
interface Dialect {
  tool: string;
  /** A check with its outcome. The group `subject` names a file or symbol that was looked for. */
  check: RegExp;
  /** A check that found nothing. */
  missing: RegExp;
  /** A line that no other program prints. */
  signature: RegExp;
  noise: RegExp;
  /** The first line after the checks of a run that passed them. */
  done: RegExp;
  error: RegExp;
  /** An error does not say which check it is about, so the last one stays. */
  keepsLastCheck?: boolean;
}

/** Fewer checks than this stay unless the run is seen to end: someone may have filtered for just these. */
const FEW_CHECKS = 10;
/** How many checks that found nothing are printed for a failed run, and how many are named for a good one. */
const MISSING_LINES = 30;
const MISSING_NAMES = 8;
/** After so many lines of something else, the run is over. */
const MAX_UNKNOWN_LINES = 200;

export const autoconf = checks({
  tool: "configure",
  check: /^checking (?:for )?(?<subject>.{1,300}?)\.\.\. (?!.*(?:configure: |: line \d+: ))/,
  // Most questions, and libtool's search for the tools of other systems, end in "no" on any machine.
  missing:
    /^checking (?!whether |if |for (?:dlltool|mt|sysroot|\S+ option to enable .*)\.\.\. ).*\.\.\. (?:\(cached\) )?(?:no|not found)$/,
  signature:
    /^(?:checking (?:for a BSD-compatible install|whether the C\S* compiler works|build system type)|config\.status: |configure: )/,
  noise:
    /^(?:configure: creating \.\/config\.status|config\.status: (?:executing \S+ commands|creating \S+|\S+ is unchanged))$/,
  done: /^configure: creating \.\/config\.status$/,
  error: /^configure: error: /,
  keepsLastCheck: true,
});

export const cmake = checks({
  tool: "cmake",
  check:
    /^-- (?:(?:Looking for (?<subject>.+)|(?:Performing Test|Check size of) .+) - (?:found|not found|Success|Failed|done|failed)$|Found \w+: )/,
  missing: / - (?:not found|[Ff]ailed)$/,
  signature: /^-- /,
  noise:
    /^-- (?:The \S+ compiler identification is (?!unknown)|Detecting \S+ compile[r ].*(?<!failed)$|Check for working \S+ compiler: .*(?<!broken)$|(?:Looking for|Performing Test|Check size of) (?!.* - )|(?:Configuring|Generating) done)/,
  done: /^-- Configuring done/,
  error: /^-- Configuring incomplete/,
});

export const meson = checks({
  tool: "meson",
  check:
    /^(?:(?:(?:Has header|Checking for (?:function|type)) "(?<subject>[^"]+)"|Header "|Checking (?:if|whether) |Compiler for \S+ supports ).*: (?:YES|NO)\b|(?:Checking for (?:size|alignment) of|Fetching value of define) ".+" ?: |(?:Program|Library|(?:Run-time |Build-time )?[Dd]ependency) \S+ .*found: YES|Found (?:pkg-config|CMake): (?!NO))/,
  missing: /: NO\b/,
  signature: /^(?:The Meson build system$|Build targets in project: |Has header "|Compiler for \S+ supports )/,
  noise:
    /^(?:The Meson build system$|Version: \d[\w.]*$|(?:Source|Build) dir: |Build type: native build$|Project (?:name|version): |\S+ (?:compiler|linker) for the (?:host|build) machine: |(?:Host|Build) machine cpu(?: family)?: |Configuring \S+ using configuration$|Found ninja\S* at )/,
  done: /^Build targets in project: /,
  error: /^(?:\S+:\d+:\d+: )?ERROR: /,
});

function checks(dialect: Dialect): Adapter {
  return { createReader: (host) => new CheckReader(host, dialect) };
}

/** Counts the checks. Those that found nothing are printed unless the run passes, and so is the last before an error. */
class CheckReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #dialect: Dialect;
  #run = newRun();
  #unknownLines = 0;

  constructor(host: Host, dialect: Dialect) {
    this.#host = host;
    this.#dialect = dialect;
  }

  read(line: Line): boolean {
    const { text } = line;
    const { check, signature, noise, done, error } = this.#dialect;
    const run = this.#run;
    const match = check.exec(text);
    const isNoise = !match && noise.test(text);
    run.isSure ||= signature.test(text);
    if (match) this.#count(line, match.groups?.subject);
    else if (isNoise) run.needless.push(line);
    this.#unknownLines = match || isNoise ? 0 : this.#unknownLines + 1;
    if (match || isNoise) this.state = "running";

    if (done.test(text)) this.#end(true);
    else if (run.isSure && error.test(text)) this.#end(false);
    else if (this.#unknownLines > MAX_UNKNOWN_LINES) this.finish();
    else if (run.isSure && (run.count >= FEW_CHECKS || run.hasPassed)) this.#claim(run.needless);
    return false;
  }

  finish(): void {
    if (this.#run.isSure && this.#run.count >= FEW_CHECKS) this.#end(false);
    this.#run = newRun();
    this.state = "idle";
  }

  #count(line: Line, subject?: string): void {
    const run = this.#run;
    run.count++;
    if (run.last) run.needless.push(run.last);
    run.last = this.#dialect.missing.test(line.text) ? undefined : line;
    if (run.last) return;
    if (subject) run.missingNames.add(subject);
    run.missing.push(line);
    if (run.missing.length > MISSING_LINES) run.needless.push(run.missing.shift()!);
  }

  #end(hasPassed: boolean): void {
    const { count, needless, missing, missingNames, last } = this.#run;
    if (last && (hasPassed || !this.#dialect.keepsLastCheck)) needless.push(last);
    this.#claim(hasPassed ? needless.concat(missing) : needless);
    const names = hasPassed ? [...missingNames] : [];
    const notFound = names.length > 0 ? `; ${someOf(names.slice(-MISSING_NAMES), names.length)} not found` : "";
    if (count > 0) this.#host.report({ tool: this.#dialect.tool, verdict: plural(count, "check") + notFound });
    this.#run = { ...newRun(), isSure: hasPassed, hasPassed };
  }

  #claim(lines: Line[]): void {
    for (const line of lines.splice(0)) this.#host.claim(line);
  }
}

function newRun() {
  return {
    count: 0,
    isSure: false,
    /** The checks are over, and only the lines about the files that were written follow. */
    hasPassed: false,
    /** The lines to claim once it is sure whose they are. */
    needless: [] as Line[],
    missing: [] as Line[],
    missingNames: new Set<string>(),
    /** The latest check, unless it is among the missing. */
    last: undefined as Line | undefined,
  };
}
