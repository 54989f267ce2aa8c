import type { Ending } from "../lines/types.ts";
import { Session, type SessionOptions } from "./session.ts";

const CHUNK_BYTES = 1 << 16;

/** Reduces and records the output of a run that somebody else made. Undefined where it is best left as it is. */
export async function reduceFinishedRun(
  options: SessionOptions,
  output: Buffer,
  ending: Ending,
  accept?: (text: string) => boolean,
): Promise<string | undefined> {
  const printed: Buffer[] = [];
  const session = new Session({ ...options, settings: { ...options.settings, holdAll: true } }, {
    write: (_, bytes) => Promise.resolve(void printed.push(bytes)),
    notice: () => Promise.resolve(),
  });
  for (let at = 0; at < output.length; at += CHUNK_BYTES) {
    await session.write("stdout", output.subarray(at, at + CHUNK_BYTES));
  }
  return await session.finish({ ending, accept }) ? Buffer.concat(printed).toString() : undefined;
}
