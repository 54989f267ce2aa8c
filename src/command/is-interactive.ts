const FLAGS = /^--(?:watch(?:All)?(?:=true)?|pdb|pdbcls=.*|looponfail|inspect-brk(?:=.*)?|inspect-wait|ui|continuous)$/;
const PROGRAMS = new Set(
  "pdb ipdb gdb lldb dlv nodemon ptw watch watchexec bacon vi vim nvim nano top htop".split(" "),
);
const SHORT_WATCH = new Set(["tsc", "vitest", "mocha", "ruff", "pyright", "webpack", "rollup"]);
const WATCH_SUBCOMMAND = new Set(["vitest", "cargo", "dotnet", "npm", "pnpm", "yarn", "bun"]);

/** Whether an unwrapped command is a watch mode or a debugger, whose output must not be held. */
export function isInteractive([program, ...args]: readonly string[]): boolean {
  if (PROGRAMS.has(program)) return !args.includes("-batch") && !args.includes("--batch");
  return args.some((arg) => FLAGS.test(arg)) ||
    (SHORT_WATCH.has(program) && args.includes("-w")) ||
    (program === "pytest" && args.includes("--trace")) ||
    (WATCH_SUBCOMMAND.has(program) && args.slice(0, 2).some((arg) => /(?:^|:)watch$/.test(arg)));
}
