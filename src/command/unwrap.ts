import { type Launcher, LAUNCHERS } from "./launchers.ts";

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
