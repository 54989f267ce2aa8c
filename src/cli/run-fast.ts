import type { Consume, Outcome } from "../run/run-command.ts";
import type { Closing } from "../session/session.ts";
import type { Chunk } from "../session/spool.ts";
import { unwrap } from "../shell/launchers.ts";
import { notice } from "./output.ts";

const OWN_CHOICE = /^(?:-n|--numprocesses|--pdb|--trace$|(?:-p)?no:xdist)/;

/** pytest's status for a command line that it does not understand. */
const USAGE_ERROR = 4;

/** `--fast`: runs pytest on all cores, or serially once it turns out that pytest-xdist is missing. */
export async function runFast(
  argv: readonly string[],
  run: (argv: readonly string[], consume: Consume) => Promise<Outcome>,
  consume: Consume,
  closing: Closing,
): Promise<Outcome> {
  const parallel = withXdist(argv);
  if (!parallel) return run(argv, consume);

  const usageError: Chunk[] = [];
  const outcome = await run(parallel, (stream, bytes) => {
    if (usageError.length === 0 && !startsUsageError(bytes)) return consume(stream, bytes);
    usageError.push({ stream, bytes });
    return Promise.resolve(true);
  });
  if (lacksXdist(outcome.exit, Buffer.concat(usageError.map(({ bytes }) => bytes)).toString())) {
    await notice("--fast needs pytest-xdist, which is not installed; running serially");
    return run(argv, consume);
  }
  for (const { stream, bytes } of usageError) await consume(stream, bytes);
  closing.remarks = { fast: "added -n auto" };
  return outcome;
}

/** The command with `-n auto`, if it is a pytest run whose user has not chosen how it is spread. */
function withXdist(argv: readonly string[]): string[] | undefined {
  const [program, ...args] = unwrap(argv);
  if (!["pytest", "py.test"].includes(program) || args.some((arg) => OWN_CHOICE.test(arg))) return undefined;
  return argv.toSpliced(argv.length - args.length, 0, "-n", "auto");
}

function startsUsageError(bytes: Buffer): boolean {
  return bytes.includes("ERROR: usage: ");
}

function lacksXdist(exit: number | undefined, usageError: string): boolean {
  return exit === USAGE_ERROR && /unrecognized arguments:.* -n\b/.test(usageError);
}
