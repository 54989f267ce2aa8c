import { someOf } from "../../src/text/plural.ts";
import { StatusLine } from "../kit/mod.ts";
import type { Host, Line, Reader, ReaderState } from "../types.ts";

const PACKAGE = String.raw`([a-z\d][a-z\d+.-]+)(?::\w+)? \((\d[\w.:~+-]*)\)`;
const SETTING_UP = new RegExp(String.raw`^Setting up ${PACKAGE} \.\.\.$`);
const STEP = new RegExp(
  String.raw`^(?:(?:Unpacking|Processing triggers for) ${PACKAGE}(?: over \(\S+\))? \.\.\.$` +
    String.raw`|Selecting previously unselected package \S+\.$|Preparing to unpack \S+\.deb \.\.\.$` +
    String.raw`|\(Reading database \.\.\. |(?:Get|Hit|Ign):\d+ (?:[\w+-]+:)?/\S+ ` +
    String.raw`|(?:Reading package lists|Building dependency tree|Reading state information)(?:\.\.\.)?(?: Done)? *$` +
    String.raw`|WARNING: apt does not have a stable CLI interface\.|Scanning processes\.\.\. *$` +
    String.raw`|debconf: (?:delaying package configuration|unable to initialize frontend: |falling back to frontend: ` +
    String
      .raw`|\((?:TERM is not set|Dialog frontend will not|No usable dialog|This frontend requires|Can't locate Term/)))`,
);
/** What apt and the packages' scripts say when all goes well. Other programs may say it too. */
const CHATTER = new RegExp(
  "^(?:$|Need to get .+ of archives\\.$|After this operation, |(?:Calculating upgrade|Solving dependencies)\\.\\.\\." +
    "|Preconfiguring packages \\.\\.\\.$|Extracting templates from packages: |update-alternatives: (?:using|warning: skip creation of) " +
    "|Created symlink '?/etc/systemd/|Creating config file /etc/|(?:Adding|Replacing) debian:\\S+\\.pem$" +
    "|invoke-rc\\.d: (?:could not determine current runlevel|policy-rc\\.d denied )|dpkg-preconfigure: unable to re-open stdin" +
    "|Use '(?:sudo )?apt autoremove' to remove |Scanning (?:linux images|candidates|processor microcode)\\.\\.\\." +
    "|Running kernel seems to be up-to-date\\.$|No (?:services|containers) need to be restarted\\.$" +
    "|Some packages could not be installed\\. This may |requested an impossible situation or if |distribution that some required packages " +
    "|or been moved out of Incoming\\.$|The following information may help to resolve the situation:$" +
    "|No (?:user sessions|VM guests) are running outdated | {2}(?:Download size|Space needed): )",
);
/** Lists that say nothing of this run, or that the list of new packages repeats. */
const SIDE_LIST =
  /^(?:(?:Suggested|Recommended) packages|The following (?:additional packages will be installed|packages? (?:was|were) automatically installed and (?:is|are) no longer required)):$/;
const PLANNED_LIST =
  /^(?:The following (?:NEW packages will be installed|packages will be upgraded)|Installing(?: dependencies)?|Upgrading):$/;
const LISTED = /^ {2}(?!.*: )[a-z\d|][a-z\d+.:*| -]*$/;
const LEFT_BEHIND = / no longer required:$| autoremove' to remove /;
const NOT_LOCATED = /^E: Unable to locate package (\S+)$/;
const NOT_MATCHED = /^E: Couldn't find any package by (?:glob|regex) '(.+)'$/;

/** How many packages are named besides those that the command asked for. */
const NAMED_PACKAGES = 8;
/** After so many lines of something else, apt has ended. */
const MAX_UNKNOWN_LINES = 10;

export function createReader(host: Host): Reader {
  return new AptReader(host);
}

/** Reads apt and dpkg. Their totals, removals, errors and hints stay, and one line says what was set up. */
class AptReader implements Reader {
  readonly #host: Host;
  readonly #settingUp: StatusLine;
  #unknownLines = Infinity;
  #list?: "side" | "planned";
  /** The packages to come. They stay unless dpkg gets to them, as in a simulation or after a failed download. */
  readonly #plan: Line[] = [];
  #packages = { asked: new Map<string, string>(), others: [] as string[] };
  #notLocated?: string;

  constructor(host: Host) {
    this.#host = host;
    this.#settingUp = new StatusLine(host);
  }

  get state(): ReaderState {
    return this.#unknownLines < MAX_UNKNOWN_LINES ? "running" : "idle";
  }

  read(line: Line): boolean {
    const claimed = this.#readStep(line) ?? (this.state === "idle" ? undefined : this.#readOther(line));
    this.#unknownLines = claimed === undefined ? this.#unknownLines + 1 : 0;
    return claimed ?? false;
  }

  finish(): void {}

  /** Undefined for a line that is not surely apt's. */
  #readStep(line: Line): boolean | undefined {
    const { text } = line;
    const [, name, version] = SETTING_UP.exec(text) ?? [];
    if (name) this.#setUp(line, name, version);
    else if (NOT_LOCATED.test(text)) this.#notLocated = NOT_LOCATED.exec(text)![1];
    else return STEP.test(text) || undefined;
    return false;
  }

  #readOther(line: Line): boolean | undefined {
    const { text } = line;
    // Whoever removes a package wants to know what that left behind.
    if (LEFT_BEHIND.test(text) && !this.#host.mentions(/^install$/)) return false;
    if (!LISTED.test(text)) {
      this.#list = SIDE_LIST.test(text) ? "side" : PLANNED_LIST.test(text) ? "planned" : undefined;
    }
    if (this.#list === "planned") this.#plan.push(line);
    if (this.#list) return this.#list === "side";
    if (text.startsWith("dpkg: ") || /^\d+ upgraded, /.test(text)) {
      // What is set up after an error, or by another run, gets a line of its own.
      this.#settingUp.keep();
      this.#packages = { asked: new Map(), others: [] };
      return false;
    }
    if (text === "") return this.#unknownLines === 0 || undefined;
    return CHATTER.test(text) || NOT_MATCHED.exec(text)?.[1] === (this.#notLocated ?? "") || undefined;
  }

  #setUp(line: Line, name: string, version: string): void {
    for (const planned of this.#plan.splice(0)) this.#host.claim(planned);
    const { asked, others } = this.#packages;
    const isAsked = this.#host.mentions(new RegExp(`^${name.replace(/[+.]/g, "\\$&")}(?:$|[=:/])`));
    if (isAsked) asked.set(name, `${name} (${version})`);
    else others.push(`${name} (${version})`);
    // Dependencies come first, so the last are the nearest to what was wanted.
    const named = others.slice(-NAMED_PACKAGES).map((text) =>
      others.length + asked.size > 3 ? text.split(" ")[0] : text
    );
    this.#settingUp.show(
      line,
      `Setting up ${someOf([...asked.values(), ...named.reverse()], asked.size + others.length)} ...`,
    );
  }
}
