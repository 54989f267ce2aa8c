import { inChunks } from "../lines/line-splitter.ts";
import type { Ending } from "../lines/types.ts";
import { type Closing, Session, type SessionOptions } from "./session.ts";

/** Reduces and records the output of a run that somebody else made. Undefined where it is best left as it is. */
export async function reduceFinishedRun(
  options: SessionOptions,
  output: Buffer,
  ending: Ending,
  accept?: (text: string) => boolean,
  sideFiles: Pick<Closing, "complete" | "userFiles"> = {},
): Promise<string | undefined> {
  const printed: Buffer[] = [];
  const session = new Session({ ...options, settings: { ...options.settings, holdAll: true } }, {
    write: (_, bytes) => Promise.resolve(void printed.push(bytes)),
    notice: () => Promise.resolve(),
  });
  for (const bytes of inChunks(output)) await session.write("stdout", bytes);
  return await session.finish({ ending, accept, ...sideFiles }) ? Buffer.concat(printed).toString() : undefined;
}
