import { unwrap } from "./launchers.ts";

/**
 * What a part of a command line prints:
 * - `view`: the text of files, a diff, or a format for machines.
 * - `search`: hits, as `grep` prints them.
 * - `listing`: names of files and folders.
 * - `plain`: its own arguments, or a small fact of the system. No tool's run is in it.
 * - `quiet`: nothing, unless it fails.
 * - `program`: anything, such as a tool's run or the output of the user's own code.
 */
export type SegmentKind = "view" | "search" | "listing" | "plain" | "quiet" | "program";

const words = (text: string) => new Set(text.split(" "));

const VIEWERS = words(
  "cat tac nl head tail sed awk gawk cut less more bat batcat zcat diff sdiff colordiff comm od xxd hexdump strings " +
    "column paste sort uniq tr type fold base64 Get-Content",
);
const SEARCHERS = words("grep egrep fgrep zgrep rg ag ack");
const PLAIN = words("echo printf pwd wc which whoami date uname stat file du df basename dirname realpath");
const QUIET = words(
  "cd pushd popd export unset set source . : true false test [ mkdir rm rmdir cp mv ln touch chmod chown sleep exit " +
    "wait trap ulimit umask shopt local read kill",
);
const GIT_VIEWERS = words(
  "diff show log blame cat-file format-patch range-diff diff-tree diff-index diff-files annotate ls-tree config",
);
const GIT_VALUED = words("-C -c --git-dir --work-tree");
/** These flags of `git diff` leave the changed lines out, unless another asks for them. */
const DIFF_TOTALS = /^--(?:short)?stat\b/;
const PATCH = /^(?:-[puUW]|--(?:patch|unified|binary|check|(?:word-diff|color-words)))/;

/** Flags that ask for output which a program is to read. */
const MACHINE_FLAG = /^(?:--porcelain(?:=.*)?|--null(?:-data)?|-print0|-0)$/;
const SEARCH_MACHINE_FLAG = /^(?:--json|--vimgrep|-[a-zA-Z]{0,4}[zZ])$/;
const NAMES_ONLY = /^(?:-[rRiIEFPwsnv]*[lL][rRiIEFPwsnv]*|--files(?:-with(?:out)?-match(?:es)?)?|--name-only)$/;

/** Filters that choose or order whole lines, and so leave a search's or a listing's shape as it is. */
const LINE_FILTERS = words("head tail grep egrep fgrep rg sort uniq tee cat");

/** The kind of an unwrapped command's output, after its filters. */
export function segmentKind(call: readonly string[], filters: readonly (readonly string[])[]): SegmentKind {
  const kind = kindOfCall(call);
  const isShaped = kind === "search" || kind === "listing";
  return isShaped && !filters.every(([program]) => LINE_FILTERS.has(program)) ? "view" : kind;
}

function kindOfCall([program, ...args]: readonly string[]): SegmentKind {
  if (program === undefined || QUIET.has(program)) return "quiet";
  if (program === "git") return kindOfGit(args);
  if (SEARCHERS.has(program)) return kindOfSearch(args);
  if (program === "find" || program === "fd") return kindOfFind(args);
  if (program === "ls" || program === "tree") return "listing";
  if (program === "xargs") return kindOfCall(commandOfXargs(args));
  if (program === "sed" && args.some((arg) => /^(?:-i|--in-place)/.test(arg))) return "quiet";
  if (VIEWERS.has(program) || (program === "gh" && args[0] === "pr" && args[1] === "diff")) return "view";
  if (PLAIN.has(program)) return "plain";
  return printsSource(program, args) ? "view" : "program";
}

function kindOfGit(args: readonly string[]): SegmentKind {
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && !GIT_VALUED.has(args[index - 1]));
  const [subcommand, ...rest] = args.slice(at);
  if (rest.some((arg) => arg === "-z" || MACHINE_FLAG.test(arg))) return "view";
  if (subcommand === "grep") return kindOfSearch(rest);
  if (subcommand === "ls-files") return "listing";
  if (subcommand === "add") return "quiet";
  if (subcommand === "diff" && rest.some((arg) => DIFF_TOTALS.test(arg)) && !rest.some((arg) => PATCH.test(arg))) {
    return "plain";
  }
  return GIT_VIEWERS.has(subcommand) || (subcommand === "stash" && rest[0] === "show") ? "view" : "program";
}

function kindOfSearch(args: readonly string[]): SegmentKind {
  if (args.some((arg) => MACHINE_FLAG.test(arg) || SEARCH_MACHINE_FLAG.test(arg))) return "view";
  return args.some((arg) => NAMES_ONLY.test(arg)) ? "listing" : "search";
}

function kindOfFind(args: readonly string[]): SegmentKind {
  if (args.some((arg) => MACHINE_FLAG.test(arg) || arg === "-printf" || arg === "-ls")) return "view";
  const kinds = args.flatMap((arg, at) => /^--?exec(?:dir)?$/.test(arg) ? kindOfCall(unwrap(args.slice(at + 1))) : []);
  // A shell that `find` starts may well show files.
  return kinds.length === 0 ? "listing" : kinds.length > 1 || kinds[0] === "program" ? "view" : kinds[0];
}

function commandOfXargs(args: readonly string[]): string[] {
  const start = args.findIndex((arg, index) => !arg.startsWith("-") && !/^-[InPLds]$/.test(args[index - 1] ?? ""));
  const call = start < 0 ? ["echo"] : unwrap(args.slice(start));
  return /^(?:ba|z)?sh$/.test(call[0]) ? ["cat"] : call;
}

/** A formatter that is given its input on stdin, or no flag to write or check, prints the formatted source. */
function printsSource(program: string, args: readonly string[]): boolean {
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  if (program === "ruff") return has(/^(?:-|--stdin-filename.*)$/) && has(/^(?:format|--fix(?:-only)?)$/);
  if (/^(?:black|isort|autopep8|yapf)$/.test(program)) return has(/^-$/);
  if (/^(?:prettier|gofmt|goimports|clang-format|shfmt)$/.test(program)) {
    return !has(/^-(?:[wlcin]|-write|-check|-list-different|-dry-run)$/);
  }
  return /^(?:cc|gcc|g\+\+|clang|clang\+\+)$/.test(program) && has(/^-E$/);
}

const PROGRAMS = new Set(
  "pdb ipdb gdb lldb dlv nodemon ptw watch watchexec bacon vi vim nvim nano top htop".split(" "),
);

/** The flags that mean the same for every program. */
const FLAG = /^--(?:watch(?:All)?(?:=true)?|pdb|pdbcls=.*|looponfail|inspect-(?:brk(?:=.*)?|wait)|ui|continuous)$/;

/** For some programs: the flags, and the first arguments, that start a watch mode or a debugger. */
const MODES: { programs: RegExp; flag?: RegExp; task?: RegExp }[] = [
  { programs: /^(?:tsc|tsgo|vue-tsc|vitest|mocha|ruff|pyright|webpack|rollup)$/, flag: /^-w$/ },
  { programs: /^gradlew?$/, flag: /^-t$/ },
  { programs: /^pytest$/, flag: /^(?:--trace|-f)$/ },
  { programs: /^playwright$/, flag: /^--debug$/ },
  { programs: /^vitest$/, task: /^(?:watch|dev) / },
  { programs: /^(?:cargo|dotnet)$/, task: /^watch / },
  { programs: /^(?:npm|pnpm|yarn|bun)$/, flag: /:watch$/, task: /^(?:run )?watch / },
];

/** Whether an unwrapped command is a watch mode or a debugger, whose output must not be held. */
export function isInteractive([program, ...args]: readonly string[]): boolean {
  if (PROGRAMS.has(program)) return !args.includes("-batch") && !args.includes("--batch");
  const has = (flag: RegExp | undefined) => args.some((arg) => flag?.test(arg));
  return has(FLAG) ||
    MODES.some(({ programs, flag, task }) => programs.test(program) && (has(flag) || task?.test(`${args.join(" ")} `)));
}
