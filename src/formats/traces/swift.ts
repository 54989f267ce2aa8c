// Swift's fatal errors, and the backtraces of its runtime.
import type { Frame, Place } from "../../report/types.ts";
import type { Trace } from "./trace.ts";

const FATAL = /^(.+?\.swift):(\d+): ((?:Fatal error|Precondition failed|Assertion failed)(?:: .*)?)$/;
const CRASHED = /^\*\*\* (Program crashed: .+?)(?: at 0x[\da-f]+)? \*\*\*$/;
const THREAD = /^Thread \d+(?: ".*")?( crashed)?:$/;
const FRAME = /^ {0,3}\d+ +(?:\[\w+\] +)*0x[\da-f]+ (.*)$/;
const PLACE = /^(.+?)(?: \+ \d+)? in \S+ at (.+):(\d+):\d+$/;
const GENERATED = /\/\.build\/(?!checkouts)|@__swiftmacro_|<compiler-generated>/;
const DUMP =
  /^(?:$|\*\*\* Signal \d+: |Registers:$|Images \(|Backtrace took |Platform: |[ a-z\d]{2,6} 0x[\da-f]{4}|0x[\da-f]+–0x)/;

/** Whether a line is the first of a crash. */
export function startsCrash(text: string): boolean {
  return FATAL.test(text) || text.startsWith("*** Signal ");
}

/** Takes Swift's fatal error and the runtime's backtrace out of a dead process's last lines. */
export function takeCrash<Line extends { text: string }>(
  lines: readonly Line[],
): { crash?: Trace & Place; rest: Line[] } {
  const rest: Line[] = [];
  const frames: Frame[] = [];
  let crash: Place & { message: string } | undefined;
  let inDump = false;
  let inCrashedThread = false;
  for (const line of lines) {
    const { text } = line;
    inDump ||= text.startsWith("*** Signal ");
    let match;
    if (!crash && (match = FATAL.exec(text))) crash = { file: match[1], line: Number(match[2]), message: match[3] };
    else if ((match = CRASHED.exec(text))) crash ??= { message: match[1] };
    else if (inDump && (match = THREAD.exec(text))) inCrashedThread = Boolean(match[1]);
    else if (inDump && (match = FRAME.exec(text))) {
      const place = inCrashedThread && text.length < 2000 && PLACE.exec(match[1]);
      if (place && !GENERATED.test(place[2])) frames.push({ file: place[2], line: Number(place[3]), name: place[1] });
    } else if (!inDump || !DUMP.test(text)) rest.push(line);
  }
  // The message names its file by module; the frame has the path.
  const name = crash?.file?.replace(/^.*\//, "/");
  if (name && frames[0]?.file.endsWith(name)) crash!.file = frames[0].file;
  return { crash: crash && { ...crash, frames }, rest };
}
