import type { Stream } from "../lines/types.ts";
import { lacksXdist, startsUsageError, withXdist } from "../run/fast-pytest.ts";
import type { Outcome } from "../run/run-command.ts";
import type { Closing } from "../session/session.ts";
import type { Chunk } from "../session/spool.ts";
import { notice } from "./output.ts";

type Consume = (stream: Stream, bytes: Buffer) => Promise<boolean>;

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
