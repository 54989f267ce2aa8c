import type { Host, Line, Reader, ReaderState, Report } from "../types.ts";

const PACKAGE =
  /^(?:Collecting [\w.-]+(?:[[<>=!~@;]\S*)?(?: \(from .+\)| @? ?\S+:\/\/\S+)?|Obtaining \w[\w+]*:\/\/.+)$/;
const LOCAL_PACKAGE = /^Processing (?:\.|\/|[A-Za-z]:\\)\S*(?: \(from .+\))?$/;
const SATISFIED = /^Requirement already satisfied: ([\w.-]+)(?:[^\w\s.-]\S*)? in .+ \(([^\s()]+)\)$/;
const STEP =
  /^ {0,6}(?:(?:Downloading|Using cached) \S+ \([\d.]+ (?:bytes|[kMG]B)\)$|Obtaining dependency information for |[━╸╺-]+ +[\d.]+\/[\d.]+ (?:bytes|[kMG]B) |Created wheel for |Stored in directory: |Attempting uninstall: |Found existing installation: |Uninstalling \S+:$|INFO: pip is (?:still )?looking at multiple versions )/;
const BUILD_STEP =
  /^ {2}(?:Installing|Getting|Preparing|Checking|Building) [^:]+(?:: started|: still running\.\.\.|: finished with status 'done'| \.\.\. done)$/;
const RESOLVED = /^(?:Building wheels for collected packages: |Successfully built |Installing collected packages: )/;
const RESULT = /^(?:Successfully (?:installed|downloaded)|Would install) /;
const NOTICE = /^\[notice\] (?:A new release of pip|To update, run: )/;

export function createReader(host: Host): Reader {
  return new PipReader(host);
}

/** Takes the progress of `pip install`. Its result, warnings and errors stay as they are. */
class PipReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #satisfied: string[] = [];
  /** The line that names the package at work, which a failing build does not name again. */
  #current: Line | undefined;
  /** Only the steps under it show that a line with "Collecting" is pip's. */
  #hasSteps = false;

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const { text } = line;
    if (NOTICE.test(text)) return true;
    const satisfied = SATISFIED.exec(text);
    if (satisfied && !/ \(from (?!-r )|->/.test(text)) this.#satisfied.push(`${satisfied[1]}-${satisfied[2]}`);
    const isPackage = PACKAGE.test(text) || (this.state === "running" && LOCAL_PACKAGE.test(text));
    const opens = satisfied !== null || isPackage || BUILD_STEP.test(text) || RESOLVED.test(text);
    if (!opens && this.state === "idle") return false;
    if (this.#current && (satisfied || RESOLVED.test(text) || RESULT.test(text) || (isPackage && this.#hasSteps))) {
      this.#host.claim(this.#current);
      this.#current = undefined;
    }
    this.state = RESULT.test(text) ? "idle" : "running";
    if (isPackage) {
      this.#current = line;
      return this.#hasSteps = false;
    }
    const isStep = opens || STEP.test(text);
    this.#hasSteps ||= isStep;
    return isStep;
  }

  finish(): Report[] {
    if (this.#satisfied.length === 0) return [];
    return [{ tool: "pip", verdict: `already satisfied ${[...new Set(this.#satisfied)].join(" ")}` }];
  }
}
