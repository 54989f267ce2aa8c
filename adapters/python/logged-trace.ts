import { readPythonTrace } from "../../src/formats/traces/python.ts";
import type { Trace } from "../../src/formats/traces/trace.ts";
import type { Frame } from "../../src/report/types.ts";
import type { Fault } from "./assertion.ts";

/** What a test printed, without the traceback of its own failure, which a web framework logs before it raises. */
export function withoutLoggedFault(output: readonly string[], fault: Fault, root?: string): string[] {
  const kept: string[] = [];
  for (let start = 0; start < output.length;) {
    const found = output[start].startsWith("Traceback ") ? readPythonTrace(output, start, root) : undefined;
    const end = found?.end ?? start + 1;
    const isRepeat = found && repeats(found.trace, fault);
    for (const line of isRepeat ? [] : output.slice(start, end)) kept.push(line);
    start = end;
  }
  return kept;
}

/** Whether the failure has the trace's message and all of its places in the project. */
function repeats({ message, frames, causes }: Trace, fault: Fault): boolean {
  const own = frames.filter(({ library }) => !library);
  return message === fault.message && !causes && own.length > 0 &&
    own.every((logged) => fault.frames?.some((frame) => isSamePlace(logged, frame)));
}

/** Python logs absolute paths, and pytest prints relative ones. */
function isSamePlace(logged: Frame, { file, line }: Frame): boolean {
  return logged.line === line && (logged.file === file || logged.file.endsWith(`/${file}`));
}
