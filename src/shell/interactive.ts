import { commandLine, fitsAny } from "./command-line.ts";

const PROGRAMS = new Set(
  "pdb ipdb gdb lldb dlv nodemon ptw watch watchexec bacon vi vim nvim nano top htop".split(" "),
);

const each = (words: string, pattern: (word: string) => string[]) => words.split(" ").flatMap(pattern);

/** Watch modes and debuggers, as patterns of a `commandLine`. */
export const INTERACTIVE_LINES: readonly string[] = [
  ...each(
    "watch watch=true watchAll watchAll=true pdb pdbcls=* looponfail inspect-brk inspect-brk=* inspect-wait ui continuous",
    (flag) => [`* --${flag} *`],
  ),
  ...each("tsc tsgo vue-tsc vitest mocha ruff pyright webpack rollup", (program) => [`${program}:* -w *`]),
  ...each("gradle gradlew", (program) => [`${program}:* -t *`]),
  ...each("vitest cargo dotnet", (program) => [`${program}: watch *`]),
  ...each("npm pnpm yarn bun", (program) => [`${program}: watch *`, `${program}: run watch *`, `${program}:*:watch *`]),
  "vitest: dev *",
  "pytest:* --trace *",
  "pytest:* -f *",
  "playwright:* --debug *",
];

/** Whether an unwrapped command is a watch mode or a debugger, whose output must not be held. */
export function isInteractive([program, ...args]: readonly string[]): boolean {
  if (PROGRAMS.has(program)) return !args.includes("-batch") && !args.includes("--batch");
  return fitsAny(INTERACTIVE_LINES, commandLine(program, args));
}
