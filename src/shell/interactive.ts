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
