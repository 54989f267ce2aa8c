/** A program that only starts another one. */
export interface Launcher {
  /** Its leading words: `uv run`. */
  readonly words: readonly string[];
  /** Its options that take a separate value. */
  readonly valued?: readonly string[];
  /** Operands that stand before the command, such as `timeout`'s duration. */
  readonly operands?: number;
  /** Agents' shells leave it alone: it is shell syntax, or changes who runs the command or how it ends. */
  readonly bare?: boolean;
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

export const LAUNCHERS: readonly Launcher[] = [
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
  { words: ["sudo"], valued: ["-u", "-g"], bare: true },
  ...["time", "nohup", "command", "exec"].map((name) => ({ words: [name], bare: true })),
];
