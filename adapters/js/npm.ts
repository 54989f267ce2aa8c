import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";

const NOISE = [
  /^\d+ packages? (?:is|are) looking for funding$/,
  /^ {2}run `npm fund` for details$/,
  /^Run `npm audit` for details\.$/,
  /^npm notice(?:$| run | New \w+ version of npm | Changelog: | To update run: | Run npm install -g npm@)/,
];
const DEPRECATED = /^npm (?:warn|WARN) deprecated (?<release>\S+): (?<reason>.*)$/;
const ENGINE = /^npm (?:warn|WARN) EBADENGINE +(?:Unsupported engine \{|\}|(package|required|current): (.*?),?)$/;
/** The tree of who depends on whom, under a peer dependency that npm has overridden. */
const PEER_TREE = /^npm (?:warn|WARN)(?:$| {3,}\S| node_modules\/| \d+ more \()/;
const PEER_OVERRIDDEN = /^npm (?:warn|WARN) ERESOLVE overriding peer dependency$/;
const ERROR = /^npm (?:error|ERR!)(?: (?<text>.*))?$/;
const LOG_FILE = /^A complete log of this run can be found in:|^ {4}\S.*-debug(?:-\d+)?\.log$/;
/** Up to version 6, npm follows a failed script with a page of this. */
const SCRIPT_ADVICE =
  /^(?:code ELIFECYCLE$|errno \d+$|Failed at the \S+ \S+ script\.$|This is probably not a problem with npm\. )/;
const LIFECYCLE_ECHO = /^(?:code \d+$|location |command failed$|command (?:sh -c|\S*cmd\.exe) )/;

const TITLE = /^> (?:(?<name>(?:@[\w.-]+\/)?[\w.-]*)@[\w.+-]* )?[\w:./-]+(?: (?:\/|[A-Z]:\\).*)?$/;
const WORKSPACE_FLAG = /^(?:-ws?|--workspaces?)(?:=|$)/;

export function createReader(host: Host): Reader {
  return new NpmReader(host);
}

class NpmReader implements Reader {
  readonly #host: Host;
  readonly #banner: Reader;
  readonly #warnings: Diagnostic[] = [];
  #within: "conflict" | "lifecycle" | "options" | "peers" | undefined;
  #engine: Record<string, string> = {};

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
    const { text } = line;
    if (PEER_OVERRIDDEN.test(text)) this.#within = "peers";
    if (this.#within === "peers" && PEER_TREE.test(text)) return true;
    return NOISE.some((pattern) => pattern.test(text)) || this.#readDeprecation(text) || this.#readEngine(text);
  }

  finish(): void {
    const diagnostics = this.#warnings;
    if (diagnostics.length > 0) this.#host.report({ tool: "npm", diagnostics });
  }

  #readError(text: string): boolean {
    if (text === "code ERESOLVE") this.#within = "conflict";
    else if (text.startsWith("Lifecycle script ")) this.#within = "lifecycle";
    else if (text === "Options:" && this.#followsUsage()) this.#within = "options";
    else if (text.startsWith('Run "npm help ') || /^code E/.test(text)) this.#within = undefined;

    if (this.#within === "conflict") return false;
    if (this.#within === "lifecycle" && LIFECYCLE_ECHO.test(text)) return true;
    return this.#within === "options" || LOG_FILE.test(text) || SCRIPT_ADVICE.test(text);
  }

  /** Whether this is npm's own manual, and not what a failed install script printed. */
  #followsUsage(): boolean {
    const [, synopsis] = this.#host.before();
    return /^npm (?:error|ERR!) npm /.test(synopsis?.text ?? "");
  }

  /** Packages that want the same version of Node share a row. */
  #readEngine(text: string): boolean {
    const match = ENGINE.exec(text);
    if (!match?.[1]) return match !== null;
    this.#engine[match[1]] = match[2];
    if (match[1] !== "current") return true;
    const { package: release = "", required, current } = this.#engine;
    const message = `Unsupported engine: required ${required}, current ${current}`;
    this.#warnings.push({ severity: "warning", file: release.replaceAll("'", ""), message });
    return true;
  }

  /** Deprecated packages are only listed, unless the notice is about security. */
  #readDeprecation(text: string): boolean {
    const groups = DEPRECATED.exec(text)?.groups;
    if (!groups) return false;
    const { release, reason } = groups;
    if (isAboutSecurity(reason)) return false;
    this.#warnings.push({ severity: "warning", file: release, message: "deprecated" });
    return true;
  }
}

export function isAboutSecurity(notice: string): boolean {
  return /secur|vulnerab|CVE-|malicious/i.test(notice);
}

/** A chain of commands stays announced: where one fails, nothing else shows that the later ones never ran. */
export function isChain(command: string): boolean {
  return command.includes("&&");
}

/** Claims the two lines, set off by blank ones, that npm and pnpm print before a script: its name and its command. */
function scriptBanner(host: Host): Reader {
  const spansWorkspaces = host.args?.some((arg) => WORKSPACE_FLAG.test(arg));
  let title: { line: Line; name?: string } | undefined;
  let lastPackage: string | undefined;
  let expectsBlank = false;

  function readTitle(line: Line): typeof title {
    const groups = TITLE.exec(line.text)?.groups;
    if (!groups) return;
    const [previous] = host.before();
    // Without a package's name this could be any quotation, so the command has to vouch for it.
    if (previous?.text || (groups.name === undefined && !(host.args && previous))) return;
    return { line, name: groups.name };
  }

  function claimBanner({ line, name }: NonNullable<typeof title>): void {
    const [, blank] = host.before();
    if (blank?.text === "") host.claim(blank);
    // Among several packages, the title says whose output follows.
    const namesAnother = lastPackage === undefined ? spansWorkspaces : name !== lastPackage;
    if (!namesAnother) host.claim(line);
    lastPackage = name;
  }

  return {
    get state(): ReaderState {
      return title || expectsBlank ? "running" : "idle";
    },
    read(line) {
      if (title && title.line.stream !== line.stream) return false;
      const endsBanner = expectsBlank && line.text === "";
      const [previous] = title ? host.before() : [];
      expectsBlank = title !== undefined && previous === title.line && line.text.startsWith("> ");
      if (expectsBlank) claimBanner(title!);
      title = expectsBlank ? undefined : readTitle(line);
      return (expectsBlank && !isChain(line.text)) || endsBanner;
    },
    finish() {},
  };
}
