import { unwrap } from "../shell/launchers.ts";

const OWN_CHOICE = /^(?:-n|--numprocesses|--pdb|--trace$|(?:-p)?no:xdist)/;

/** pytest's status for a command line that it does not understand. */
const USAGE_ERROR = 4;

/** The command with `-n auto`, if it is a pytest run whose user has not chosen how it is spread. */
export function withXdist(argv: readonly string[]): string[] | undefined {
  const [program, ...args] = unwrap(argv);
  if (!["pytest", "py.test"].includes(program) || args.some((arg) => OWN_CHOICE.test(arg))) return undefined;
  return argv.toSpliced(argv.length - args.length, 0, "-n", "auto");
}

export function startsUsageError(bytes: Buffer): boolean {
  return bytes.includes("ERROR: usage: ");
}

export function lacksXdist(exit: number | undefined, usageError: string): boolean {
  return exit === USAGE_ERROR && /unrecognized arguments:.* -n\b/.test(usageError);
}
