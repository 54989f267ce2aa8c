import { posix } from "node:path";
import { plural } from "../../src/text/plural.ts";
import type { Diagnostic, Host, Line, Reader, ReaderState } from "../types.ts";
import { CompilerDiagnostics } from "./compiler-diagnostics.ts";
import { LinkerDiagnostics } from "./linker-diagnostics.ts";

const SOURCE = /\.(?:[ch](?:c|h|pp|xx|\+\+)?|C|mm?|cuh?|[it]pp|tcc|in[cl]|def|cppm|[sSyl])$/;
const INSTALLER = /(?:^|\/)(?:pip[\d.x]*|uvx?|poetry|pdm|tox|nox)$/;
const INDENTED_DIAGNOSTIC = /^( {2,12})[^\s:]+:(?:\d+:(?:\d+:)? (?:fatal error|error|warning): | In )/;
const MAKE = /^(?:g|mingw32-)?make(?:\[(\d+)\])?: (.+)$/;
const DIRECTORY = /^(Entering|Leaving) directory [`'](.+)'$/;
const NINJA_DIRECTORY = /^ninja: Entering directory `(.+)'$/;
const RECIPE_FAILED = /^\*\*\* \[(?:.{1,500}?:\d+: |<builtin>: )?(.+)\] Error \d+$/;
const AFTERMATH = /^(?:Target [`'].+' not remade because of errors\.|\*\*\* Waiting for unfinished jobs\.+)$/;
const RECAP =
  /^(?:compilation terminated\.|\d+ (?:warning|error)s?(?: and \d+ errors?)? generated\.|cc1\w*: (?:all|some) warnings being treated as errors|ninja: build stopped: subcommand failed\.)$/;
const SHOWS_COMMANDS = /^(?:-[a-z]*n[a-z]*|-v|--(?:dry-run|just-print|recon|verbose|trace)|V=1|VERBOSE=\w+)$/;
const STEP =
  /^\[ {0,2}(\d+)(?:%|\/(\d+))\] (?:Building \S+ object |Linking (?:\S+ (?:executable|\w+ (?:library|module))|(?:static )?target) |Built target |Compiling \S+ object |Generating symbol file |Creating (?:library|executable) symlink )/;
const CHATTER = new RegExp(
  "^(?:(?:Scanning|Consolidate compiler generated) dependencies of target | {2}(?:CC|CXX|CCLD|CXXLD|AR|LD) {2,9}\\S+$" +
    "|Making (?:all|check|install) in \\S+$|INFO: (?:autodetecting backend as|calculating backend command to run:) )",
);
/** What automake's rules and libtool echo around each compiler command. */
const AUTOTOOLS = new RegExp(
  "^(?:depbase=`echo |mv -f \\S+\\.Tpo \\S+\\.Pl?o$|libtool: (?:compile|link|relink|install|finish): " +
    "|\\S*sh \\S*libtool .*--mode=(?:compile|link) |\\S*make {2}\\w[\\w./ -]*$)",
);
const COMMAND =
  /^(?:libtool: \w+: +|ccache |: && )?(?:\S*[\\/-])?(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(?:-\d+)? (?:.* )?-[co] /;
const ARCHIVING =
  /^(?:libtool: \w+: +)?(?:ar -?[crsuvD]{1,5} \S+\.a |ranlib \S+\.a$|make(?: -[\w-]+)* -C \S+(?: [\w-]+)?$)/;

/** After so many lines of something else, the build is over or has started a program. */
const MAX_UNKNOWN_LINES = 20;

export function createReader(host: Host): Reader {
  return new CcReader(host);
}

/** Reads gcc, clang and the linkers, and make, CMake and ninja around them or around any other tool. */
class CcReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #compiler: CompilerDiagnostics;
  readonly #linker: LinkerDiagnostics;
  readonly #showsCommands: boolean;
  readonly #isInInstaller: boolean;
  /** What an installer puts before each line of a failed build. */
  #margin = "";
  /** The folders that make or ninja has entered. A compiler's paths start from the last. */
  readonly #folders: string[] = [];
  /** ninja's `FAILED:` line, which is noise once an error follows it. */
  #failedStep?: Line;
  /** How many diagnostics there were when a recipe last failed, and how deep that make was. */
  #explained = 0;
  #failedDepth = 0;
  #unknownLines = MAX_UNKNOWN_LINES;
  /** How many commands make has echoed, while the build has said nothing else. */
  #commands: number | undefined = 0;

  constructor(host: Host) {
    this.#host = host;
    this.#compiler = new CompilerDiagnostics(host, (file) => SOURCE.test(file), (file) => this.#resolve(file));
    this.#linker = new LinkerDiagnostics((diagnostic) => this.#compiler.add(diagnostic));
    this.#showsCommands = host.args?.some((arg) => SHOWS_COMMANDS.test(arg)) ?? false;
    this.#isInInstaller = host.mentions(INSTALLER);
  }

  read(line: Line): boolean {
    if (this.#isInInstaller) this.#margin = INDENTED_DIAGNOSTIC.exec(line.text)?.[1] ?? this.#margin;
    const text = line.text.startsWith(this.#margin) ? line.text.slice(this.#margin.length) : line.text;
    if (this.#compiler.read(text) || this.#linker.read(text)) {
      if (this.#failedStep && this.#last?.severity === "error") this.#host.claim(this.#failedStep);
    } else if (!this.#readBuild(text === line.text ? line : { ...line, text })) {
      this.#commands = undefined;
      this.#unknownLines++;
      if (this.#unknownLines > MAX_UNKNOWN_LINES) this.#sleep();
      return false;
    }
    this.#unknownLines = 0;
    this.state = "running";
    return true;
  }

  finish(): void {
    this.#compiler.close();
    const commands = this.#commands;
    if (this.#last) this.#host.report({ tool: "cc", diagnostics: this.#compiler.list });
    else if (commands) this.#host.report({ tool: "cc", verdict: `${plural(commands, "command")} ran` });
  }

  #sleep(): void {
    this.#compiler.close();
    this.state = "idle";
  }

  get #last(): Diagnostic | undefined {
    return this.#compiler.list.at(-1);
  }

  #readBuild(line: Line): boolean {
    const { text } = line;
    if (text.startsWith("FAILED: ")) {
      this.#failedStep = line;
      this.#linker.announce(text.replace(/^FAILED: (?:\[code=\d+\] )?/, "").trim());
    } else if (text.startsWith("[")) this.#failedStep = undefined;
    const buildFolder = NINJA_DIRECTORY.exec(text)?.[1];
    if (buildFolder) {
      this.#folders.splice(0, Infinity, buildFolder);
      return true;
    }
    const [, depth = "0", message] = MAKE.exec(text) ?? [];
    if (message) return this.#readMake(Number(depth), message, line);
    if (RECAP.test(text)) return this.#last !== undefined;
    if (this.#commands !== undefined && COMMAND.test(text)) this.#commands++;
    // The last step stays: it is all that a good build has to say.
    const step = STEP.exec(text);
    if (step) return step[2] ? step[1] !== step[2] : !text.startsWith("[100%] Built");
    return CHATTER.test(text) ||
      (!this.#showsCommands && [COMMAND, ARCHIVING, AUTOTOOLS].some((form) => form.test(text)));
  }

  #readMake(depth: number, message: string, { stream }: Line): boolean {
    const [, move, folder] = DIRECTORY.exec(message) ?? [];
    if (move === "Entering") this.#folders.push(folder);
    else if (move) this.#folders.splice(this.#folders.lastIndexOf(folder) >>> 0, 1);
    if (move || AFTERMATH.test(message)) return true;
    if (!message.startsWith("*** ")) return depth > 0 && message.startsWith("Nothing to be done for ");

    // Each make above the one whose recipe failed says so again.
    const isEcho = depth < this.#failedDepth;
    // Straight after a line that another adapter has read, the failure is that tool's. Only merged streams show that.
    const [unread] = this.#host.before();
    const followsTool = !unread && this.#unknownLines > 0 && stream === "stdout";
    const isExplained = followsTool ||
      this.#compiler.list.slice(this.#explained).some(({ severity }) => severity === "error");
    this.#explained = this.#compiler.list.length;
    this.#failedDepth = depth;
    const target = RECIPE_FAILED.exec(message)?.[1];
    if (target) this.#linker.blame(target);
    // automake's summary has just named the log.
    return target !== undefined && (isEcho || isExplained || target === "test-suite.log");
  }

  #resolve(file: string): string {
    const folder = this.#folders.at(-1);
    const path = file.replace(/^\.\//, "");
    return folder && !/^(?:[\\/]|[A-Za-z]:)/.test(file) ? posix.join(folder, path) : path;
  }
}
