// Errors as Dart's test package prints them.
import type { Frame } from "../../report/types.ts";
import { dedent } from "../../text/dedent.ts";
import type { Trace } from "./trace.ts";

/** A folded frame has only a package's name. */
const FRAME = /^((?:package|dart):\S+|\S+\.dart)(?: (\d+)(?::(\d+))?)? {2,}(\S.*)$/;
const VM_FRAME = /^#\d+ +(\S.*) \((?:file:\/\/)?(\S+?)(?::(\d+)(?::(\d+))?)?\)$/;
const GAP = /^(?:===== asynchronous gap =+|<asynchronous suspension>)$/;
const LIBRARY =
  /^dart:|^package:(?:matcher|checks|test|test_api|test_core|flutter|flutter_test|stack_trace|async|fake_async|mockito|mocktail)(?:\/|$)|\/\.pub-cache\//;

/** Reads a message and its frames. */
export function readDartError(lines: readonly string[]): Trace {
  const text: string[] = [];
  const frames: Frame[] = [];
  for (const line of dedent(lines)) {
    const frame = parseFrame(line);
    if (frame) frames.push(frame);
    else if (!GAP.test(line)) text.push(line);
  }
  const [message = "", ...details] = text;
  return { message, details, frames };
}

function parseFrame(text: string): Frame | undefined {
  const [, vmName, ...vmPlace] = VM_FRAME.exec(text) ?? [];
  const [file, line, column, name = vmName] = vmName ? vmPlace : FRAME.exec(text)?.slice(1) ?? [];
  if (!file) return undefined;
  return {
    file,
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
    name: name.startsWith("main.<") ? undefined : name,
    library: LIBRARY.test(file),
  };
}
