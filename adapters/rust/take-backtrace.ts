import type { Frame } from "../types.ts";
import { isLibrary } from "./is-library.ts";

const START = /^[Ss]tack backtrace:$/;
const SYMBOL = /^ {0,3}\d{1,4}: (?: {0,18}0x[\da-f]+ - )?(.+)$/;
const PLACE = /^ {8,40}at (.+?):(\d+)(?::\d+)?$/;

/** Takes the backtraces out of a panic's lines. The frames are the first one's. */
export function takeBacktrace(lines: readonly string[]): { rest: string[]; frames: Frame[] } {
  const rest: string[] = [];
  const frames: Frame[] = [];
  let traces = 0;
  let name: string | undefined;
  for (const [index, text] of lines.entries()) {
    // Another thread's print may have interrupted the trace.
    const goesOn = name !== undefined || (traces > 0 && PLACE.test(lines[index + 1] ?? ""));
    const symbol = goesOn ? SYMBOL.exec(text) : null;
    const place = name === undefined ? null : PLACE.exec(text);
    if (START.test(text)) {
      traces++;
      name = "";
    } else if (symbol) name = symbol[1].replace(/::h[\da-f]{16}$/, "");
    else if (place) {
      const file = place[1].replace(/^\.[\\/]/, "");
      // The closure around a test is the harness's, though it points at the test's signature.
      const isWrapper = name!.replace(/::\{\{?closure(?:#0)?\}\}?$/, "") === frames.at(-1)?.name && name!.endsWith("}");
      const library = isLibrary(file) || !file.endsWith(".rs");
      if (traces === 1 && !isWrapper) frames.push({ file, line: Number(place[2]), name, library });
    } else {
      name = undefined;
      rest.push(text);
    }
  }
  return { rest, frames };
}
