const VIEWERS = new Set(
  ("cat tac nl head tail sed awk gawk cut less more bat batcat grep egrep fgrep zgrep zcat rg ag ack diff sdiff " +
    "colordiff comm od xxd hexdump strings column paste sort uniq tr type Get-Content").split(" "),
);
const GIT_VIEWERS = new Set(
  "diff show log blame grep cat-file format-patch range-diff diff-tree diff-index diff-files annotate stash".split(" "),
);
const GIT_VALUED = new Set(["-C", "-c", "--git-dir", "--work-tree"]);

/** Whether an unwrapped command shows the text of files, diffs or search hits. */
export function isViewer([program, ...args]: readonly string[]): boolean {
  if (program === "git") {
    const subcommand = args.find((arg, index) => !arg.startsWith("-") && !GIT_VALUED.has(args[index - 1]));
    return GIT_VIEWERS.has(subcommand ?? "");
  }
  if (program === "gh") return args[0] === "pr" && args[1] === "diff";
  if (program === "xargs" || program === "find") return args.some((arg) => VIEWERS.has(arg) && arg !== "type");
  return VIEWERS.has(program);
}
