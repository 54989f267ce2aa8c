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
];

export const LAUNCHERS: readonly Launcher[] = [
  { words: ["python", "-m"] },
  { words: ["uv", "run"], valued: UV_OPTIONS },
  { words: ["uvx"], valued: UV_OPTIONS },
  ...["poetry", "pipenv", "pdm", "hatch", "pipx"].map((name) => ({ words: [name, "run"] })),
  { words: ["npx"], valued: ["-p", "--package", "-w", "--workspace"] },
  { words: ["bunx"] },
  ...["npm", "pnpm", "yarn", "bundle"].map((name) => ({ words: [name, "exec"] })),
  { words: ["xcrun"], valued: ["--sdk", "--toolchain"] },
  { words: ["timeout"], valued: ["-s", "--signal", "-k", "--kill-after"], operands: 1 },
  { words: ["env"], valued: ["-u", "--unset", "-C", "--chdir"] },
  { words: ["nice"], valued: ["-n"] },
  { words: ["sudo"], valued: ["-u", "-g"] },
  ...["time", "nohup", "command", "exec"].map((name) => ({ words: [name] })),
];
