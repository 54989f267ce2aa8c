/** A program that only starts another one. */
export interface Launcher {
  /** Its leading words: `uv run`. */
  readonly words: readonly string[];
  /** Its options that take a separate value. */
  readonly valued?: readonly string[];
  /** Operands that stand before the command, such as `timeout`'s duration. */
  readonly operands?: number;
}

const UV_OPTIONS = [
  "--with",
  "--python",
  "-p",
  "--project",
  "--directory",
  "--extra",
  "--group",
  "--package",
  "--from",
  "--with-requirements",
  "--env-file",
];

const LAUNCHERS: readonly Launcher[] = [
  { words: ["python", "-m"], valued: ["-W", "-X"] },
  { words: ["uv", "run"], valued: UV_OPTIONS },
  { words: ["uvx"], valued: UV_OPTIONS },
  ...["poetry", "pipenv", "pdm", "hatch", "pipx"].map((name) => ({ words: [name, "run"] })),
  { words: ["npx"], valued: ["-p", "--package", "-w", "--workspace"] },
  { words: ["bunx"] },
  { words: ["bun", "x"] },
  ...["pnpm", "yarn"].map((name) => ({ words: [name, "dlx"] })),
  ...["npm", "pnpm", "yarn", "bundle"].map((name) => ({ words: [name, "exec"] })),
  { words: ["xcrun"], valued: ["--sdk", "--toolchain"] },
  { words: ["timeout"], valued: ["-s", "--signal", "-k", "--kill-after"], operands: 1 },
  { words: ["env"], valued: ["-u", "--unset", "-C", "--chdir"] },
  { words: ["nice"], valued: ["-n"] },
  { words: ["stdbuf"], valued: ["-i", "-o", "-e"] },
  { words: ["coverage", "run"], valued: ["--source", "--rcfile", "--include", "--omit"] },
  ...["conda", "mamba", "micromamba"].map((name) => ({ words: [name, "run"], valued: ["-n", "--name", "-p"] })),
  { words: ["sudo"], valued: ["-u", "-g"] },
  ...["time", "nohup", "command", "exec"].map((name) => ({ words: [name] })),
];

/** A program's name without its folder, Windows extension or version. */
export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return name.split("@", 1)[0].replace(/\.(?:exe|cmd|bat)$/i, "").replace(/^python[\d.]+$/, "python");
}

/** The command behind any launchers, with its program's bare name first: `uv run python -m pytest -x` is `pytest -x`. */
export function unwrap(argv: readonly string[]): string[] {
  if (argv.length === 0) return [];
  const command = [programName(argv[0]), ...argv.slice(1)];
  const launcher = LAUNCHERS.find(({ words }) => startsWith(command, words));
  const inner = launcher ? command.slice(commandStart(command, launcher)) : [];
  return inner.length > 0 ? unwrap(inner) : command;
}

export function startsWith(argv: readonly string[], words: readonly string[]): boolean {
  return words.every((word, index) => argv[index] === word);
}

function commandStart(argv: readonly string[], { words, valued = [], operands = 0 }: Launcher): number {
  let index = words.length;
  while (index < argv.length && /^-|^\w+=/.test(argv[index])) index += valued.includes(argv[index]) ? 2 : 1;
  return index + operands;
}

/** The arguments that an unwrapped command gives one of these commands, such as `cargo test`; else undefined. */
export function argumentsTo(commands: readonly string[], call: readonly string[]): string[] | undefined {
  const words = commands.filter((name) => name.startsWith(call[0])).map((name) => name.split(" ")).find((words) =>
    startsWith(call, words)
  );
  return words && call.slice(words.length);
}
