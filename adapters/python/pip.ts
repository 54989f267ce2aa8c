import { groupBy } from "../../src/collections.ts";
import { plural } from "../../src/text/plural.ts";
import { StatusLine } from "../kit/mod.ts";
import type { Host, Line, Reader, ReaderState } from "../types.ts";

const PACKAGE =
  /^(?:Collecting [\w.-]+(?:[[<>=!~@;]\S*)?(?: \(from .+\)| @? ?\S+:\/\/\S+)?|Obtaining \w[\w+]*:\/\/.+)$/;
const LOCAL_PACKAGE = /^Processing (?:\.|\/|[A-Za-z]:\\)\S*(?: \(from .+\))?$/;
const SATISFIED = /^Requirement already satisfied: ([\w.-]+)(?:[^\w\s.-]\S*)? in .+ \(([^\s()]+)\)$/;
/** Steps that only pip prints. */
const OWN_STEP =
  /^ {0,6}(?:(?:Downloading|Using cached) \S+\.(?:whl|gz|zip|metadata) \([\d.]+ (?:bytes|[kMG]B)\)$|[━╸╺]+ +[\d.]+\/[\d.]+ (?:bytes|[kMG]B) |Created wheel for \S+: filename=|Stored in directory: \S+\/wheels\/|Attempting uninstall: |Uninstalling \S+-\d\S*:$|Found existing installation: |Running setup\.py (?:develop|install|clean) for \S+$|Link requires a different Python \(|Defaulting to user installation because )/;
const STEP =
  /^ {0,6}(?:Obtaining dependency information for |-+ +[\d.]+\/[\d.]+ (?:bytes|[kMG]B) |INFO: pip is (?:still )?looking at multiple versions |Running command |Removing file or directory )/;
const BUILD_STEP =
  /^ {0,4}(?:Installing|Getting|Preparing|Checking|Building) [^:]+(?:: started|: still running\.\.\.|: finished with status 'done'| \.\.\. done)$/;
const RESOLVED =
  /^(?:Building wheels for collected packages: |Successfully built (?![\da-f]{12}$)|Installing collected packages: )/;
const RESULT = /^(?:Successfully (?:installed|downloaded)|Would install) /;
const ADVICE =
  /^(?:\[notice\] (?:A new release of pip|To update, run: )| *Consider adding (?:this directory|these directories) to PATH or,)/;
const NOT_ON_PATH = /^ *WARNING: The scripts? .+ installed in '(.+)' which is not on PATH\.$/;
/** The frame around a failed build's output. The line that names the failed step, and the output, stay. */
const BUILD_FRAME =
  /^ *(?:error: (?:subprocess-exited-with-error|metadata-generation-failed|failed-wheel-build-for-install)|│ exit code: 1|╰─> (?:\[\d+ lines of output\]|See above for output\.)|\[end of output\]|note: This (?:error originates from a subprocess, and is likely not a problem with pip|is an issue with the package mentioned above, not pip)\.|hint: See above for details\.|(?:Getting|Preparing|Building) [^:]+(?:: finished with status 'error'| \.\.\. error))$/;
const FAILED_STEP = /^ *× (.+ did not run successfully\.|Encountered error while generating package metadata\.)$/;
/** pip names a failed wheel twice more before its closing error. */
const FAILED_AGAIN = /^(?: {2}ERROR: Failed building wheel for|Failed to build) (\S+)$/;
const FAILED_COMMAND = /^( *error: Command '\['[^']+', ).{80,}(\]' returned non-zero exit status \d+\.)$/;
const VERSIONS = /^(ERROR: Could not find a version that satisfies the requirement (\S+).*? \(from versions: )(.+)\)$/;
const YANKED = /^(ERROR: Ignored the following yanked versions: )(.+)$/;
const OTHER_PYTHON = /^(ERROR: Ignored the following versions that require a different python version: )(.+)$/;
const OVERRIDE = /^note: If you believe this is a mistake, please contact .*?\. (You can override this, .*)$/;

/** How many of the newest versions stay, and of those next to the one that was asked for. */
const NEWEST_VERSIONS = 4;
const NEAR_VERSIONS = 2;
const NAMED_PACKAGES = 10;

export function createReader(host: Host): Reader {
  return new PipReader(host);
}

/** Takes the progress of `pip install`, and shortens its long lists. Its result and its errors stay. */
class PipReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  /** The line that names the package at work, which a failing build does not name again. */
  readonly #package: StatusLine;
  readonly #satisfiedLine: StatusLine;
  #satisfied = new Set<string>();
  /** Only the steps under it show that a line with "Collecting" is pip's. */
  #hasSteps = false;
  /** The folders that are not on the PATH, and the failed steps, that have been shown. */
  readonly #said = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
    this.#package = new StatusLine(host);
    this.#satisfiedLine = new StatusLine(host);
  }

  read(line: Line): boolean {
    const { text } = line;
    if (ADVICE.test(text) || BUILD_FRAME.test(text)) return true;
    const once = (NOT_ON_PATH.exec(text) ?? FAILED_STEP.exec(text))?.[1];
    if (once && this.#said.has(once)) return true;
    if (once) this.#said.add(once);
    const wheel = FAILED_AGAIN.exec(text)?.[1];
    if (wheel && [...this.#said].some((step) => step.startsWith(`Building wheel for ${wheel} `))) return true;
    const short = shortenError(text);
    if (short && short.length < text.length) this.#host.replace(line, short);
    return this.#readProgress(line);
  }

  finish(): void {}

  #readProgress(line: Line): boolean {
    const { text } = line;
    const satisfied = SATISFIED.exec(text);
    const isPackage = PACKAGE.test(text) || (this.state === "running" && LOCAL_PACKAGE.test(text));
    const opens = satisfied !== null || isPackage || [OWN_STEP, BUILD_STEP, RESOLVED].some((step) => step.test(text));
    if (!opens && this.state === "idle") return false;
    const isResult = RESULT.test(text);
    if (satisfied || RESOLVED.test(text) || isResult || (isPackage && this.#hasSteps)) this.#package.clear();
    this.state = isResult ? "idle" : "running";
    if (isResult) {
      this.#satisfiedLine.keep();
      this.#satisfied = new Set();
    }
    if (isPackage) {
      this.#package.keep();
      this.#package.show(line);
      this.#hasSteps = false;
      return false;
    }
    // What a package needs in its turn is of no interest where it is there already, unless nothing else is left.
    if (satisfied && (!/ \(from (?!-r )|->/.test(text) || (this.#host.partial && this.#satisfied.size === 0))) {
      const names = this.#satisfied.add(`${satisfied[1]}-${satisfied[2]}`);
      const list = names.size > NAMED_PACKAGES ? plural(names.size, "package") : [...names].join(" ");
      this.#satisfiedLine.show(line, `Requirement already satisfied: ${list}`);
      return false;
    }
    const isStep = opens || STEP.test(text);
    this.#hasSteps ||= isStep;
    return isStep;
  }
}

/** An error without most of its list of versions or flags, or a hint without its preamble. */
function shortenError(text: string): string | undefined {
  const override = OVERRIDE.exec(text)?.[1];
  if (override) return `note: … ${override}`;
  const [, lead, wanted, versions] = VERSIONS.exec(text) ?? [];
  if (lead) return `${lead}${fewVersions(versions.split(", "), /\d[\w.]*/.exec(wanted.replace(/^[\w.-]+/, ""))?.[0])})`;
  const command = FAILED_COMMAND.exec(text);
  if (command) return `${command[1]}…${command[2]}`;
  const yanked = YANKED.exec(text);
  if (yanked) return yanked[1] + fewVersions(yanked[2].split(", "));
  const other = OTHER_PYTHON.exec(text);
  return other ? other[1] + rangesByPython(other[2]) : undefined;
}

/** The oldest version, the newest ones, and those around the wanted one. pip lists them in order. */
function fewVersions(versions: readonly string[], wanted?: string): string {
  const next = wanted
    ? versions.findIndex((version) => version.localeCompare(wanted, "en", { numeric: true }) > 0)
    : -1;
  const parts: string[] = [];
  let skipped = 0;
  for (const [index, version] of versions.entries()) {
    const isNear = next >= 0 && index >= next - NEAR_VERSIONS && index < next + NEAR_VERSIONS;
    if (index > 0 && index < versions.length - NEWEST_VERSIONS && !isNear) skipped++;
    else {
      if (skipped > 0) parts.push(`… ${skipped} more`);
      parts.push(version);
      skipped = 0;
    }
  }
  return parts.join(", ");
}

/** `1.0 Requires-Python >=3.9; 1.1 Requires-Python >=3.9; …` with each requirement said once. */
function rangesByPython(list: string): string {
  const byPython = groupBy(list.split("; "), (entry) => entry.slice(entry.indexOf(" ")));
  return [...byPython].map(([python, entries]) => {
    const versions = entries.map((entry) => entry.split(" ", 1)[0]);
    const middle = versions.length - 2;
    return (middle > 1 ? [versions[0], `… ${middle} more`, versions.at(-1)] : versions).join(", ") + python;
  }).join("; ");
}
