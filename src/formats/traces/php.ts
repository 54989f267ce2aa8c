// Errors as PHPUnit prints them.
import type { Cause, Frame } from "../../report/types.ts";
import { dedent } from "../../text/dedent.ts";
import type { Trace } from "./trace.ts";

const FRAME = /^((?:phar:\/\/)?(?:\/|[A-Z]:\\)[^:]+):(\d+)$/;
const LIBRARY = /[\\/]vendor[\\/]|^phar:|^\/usr\/(?:local\/)?(?:share|lib|bin)\//;
const CAUSED_BY = /^Caused by:?$/;

/** Reads a message and its frames, and the same for each cause. */
export function readPhpError(lines: readonly string[]): Trace {
  const chain = [{ text: [] as string[], frames: [] as Frame[] }];
  for (const line of dedent(lines)) {
    const [, file, number] = FRAME.exec(line) ?? [];
    if (file) chain.at(-1)!.frames.push({ file, line: Number(number), library: LIBRARY.test(file) });
    else if (CAUSED_BY.test(line)) chain.push({ text: [], frames: [] });
    else chain.at(-1)!.text.push(line);
  }
  const [error, ...causes] = chain.map(({ text: [message = "", ...details], frames }): Cause & Trace => (
    { message, details: dedent(details), frames }
  ));
  return { ...error, causes };
}
