import type { Diagnostic, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { scriptBanner } from "./script-banner.ts";

const NOISE = [
  /^\d+ packages? (?:is|are) looking for funding$/,
  /^ {2}run `npm fund` for details$/,
  /^Run `npm audit` for details\.$/,
  /^npm notice(?:$| run | New \w+ version of npm | Changelog: | To update run: | Run npm install -g npm@)/,
];
const DEPRECATED = /^npm (?:warn|WARN) deprecated (?<release>\S+): (?<reason>.*)$/;
const ERROR = /^npm (?:error|ERR!)(?: (?<text>.*))?$/;
const LOG_FILE = /^A complete log of this run can be found in:|^ {4}\S.*-debug(?:-\d+)?\.log$/;
const LIFECYCLE_ECHO = /^(?:code \d+$|location |command failed$|command (?:sh -c|\S*cmd\.exe) )/;

export function createReader(host: Host): Reader {
  return new NpmReader(host);
}

class NpmReader implements Reader {
  readonly #host: Host;
  readonly #banner: Reader;
  readonly #deprecations: Diagnostic[] = [];
  #within: "conflict" | "lifecycle" | "options" | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#banner = scriptBanner(host);
  }

  get state(): ReaderState {
    return this.#banner.state;
  }

  read(line: Line): boolean {
    if (this.#banner.read(line)) return true;
    const error = ERROR.exec(line.text)?.groups;
    if (error) return this.#readError(error.text ?? "");
    return NOISE.some((pattern) => pattern.test(line.text)) || this.#readDeprecation(line.text);
  }

  finish(): Report[] {
    const diagnostics = this.#deprecations;
    return diagnostics.length > 0 ? [{ tool: "npm", diagnostics }] : [];
  }

  #readError(text: string): boolean {
    if (text === "code ERESOLVE") this.#within = "conflict";
    else if (text.startsWith("Lifecycle script ")) this.#within = "lifecycle";
    else if (text === "Options:" && this.#followsUsage()) this.#within = "options";
    else if (text.startsWith('Run "npm help ') || /^code E/.test(text)) this.#within = undefined;

    if (this.#within === "conflict") return false;
    if (this.#within === "lifecycle" && LIFECYCLE_ECHO.test(text)) return true;
    return this.#within === "options" || LOG_FILE.test(text);
  }

  /** Whether this is npm's own manual, and not what a failed install script printed. */
  #followsUsage(): boolean {
    const [, synopsis] = this.#host.before();
    return /^npm (?:error|ERR!) npm /.test(synopsis?.text ?? "");
  }

  /** Deprecated packages are only listed, unless the notice is about security. */
  #readDeprecation(text: string): boolean {
    const groups = DEPRECATED.exec(text)?.groups;
    if (!groups) return false;
    const { release, reason } = groups;
    if (/secur|vulnerab|CVE-|malicious/i.test(reason)) return false;
    this.#deprecations.push({ severity: "warning", file: release, message: "deprecated" });
    return true;
  }
}
