// The reports of AddressSanitizer, LeakSanitizer, MemorySanitizer and ThreadSanitizer.
import { formatPlace } from "../../report/places.ts";
import type { Frame } from "../../report/types.ts";
import { type FoundTrace, joinCalls } from "./trace.ts";

export const SANITIZER_ERROR = /^(?:==\d+== ?(?:ERROR|WARNING)|WARNING): (\w+Sanitizer: .+)$/;
export const SANITIZER_FENCE = /^={18,}$/;

const FRAME = /^ {4}#\d+ (?:0x[\da-f]+ +)?(?:in )?(.*)$/;
const PLACE = /^(\S+?):(\d+)(?::\d+)?$/;
const LIBRARY =
  /^(?:__|_start\b|testing::|\S+ testing::|RUN_ALL_TESTS)|[ (]\/(?:usr\/)?(?:lib|include)\b|\/(?:libsanitizer|compiler-rt|sysdeps|csu|nptl)\//;
const REGISTERS = / (?:at pc 0x|\(pc 0x|\(pid=).*/;
const AFTER_SUMMARY =
  /^(?:Shadow bytes around |Shadow byte legend |(?: {2}|=>)0x[\da-f]+:[ \[\]\da-f]+$| {2}[A-Z][A-Za-z ]{1,30}: [ \da-f]+$|==\d+==ABORTING$|={18,}$)/;
const DESCRIBED_FRAMES = 6;

/** Makes a test for the lines that follow a report's first, which is false for the first line past the report. */
export function sanitizerBody(): (text: string) => boolean {
  let isSummed = false;
  return (text) => {
    if (isSummed) return AFTER_SUMMARY.test(text);
    isSummed = text.startsWith("SUMMARY: ");
    return !SANITIZER_ERROR.test(text);
  };
}

/** Reads a report. It has several stacks, so each is a line of the details, and `frames` holds only the fault's place. */
export function readSanitizerTrace(lines: readonly string[], start: number): FoundTrace | undefined {
  let end = SANITIZER_FENCE.test(lines[start]) ? start + 1 : start;
  const message = SANITIZER_ERROR.exec(lines[end++] ?? "")?.[1].replace(REGISTERS, "");
  if (!message) return undefined;
  const frames: Frame[] = [];
  const parts: (string | string[])[] = [];
  for (const holds = sanitizerBody(); end < lines.length && holds(lines[end]); end++) {
    const text = lines[end];
    const call = FRAME.exec(text)?.[1];
    if (call === undefined) {
      // Only the summary of leaks adds something: their total.
      const isNeeded = text.startsWith("SUMMARY: ") ? text.includes(" leaked in ") : !AFTER_SUMMARY.test(text);
      parts.push(isNeeded ? text.trim() : "");
    } else if (!LIBRARY.test(call)) {
      const frame = toFrame(call);
      if (frame && frames.length === 0) frames.push(frame);
      if (!Array.isArray(parts.at(-1))) parts.push([]);
      (parts.at(-1) as string[]).push(frame ? `${formatPlace(frame)} ${frame.name}` : call);
    }
  }
  const details = parts.map((part) => Array.isArray(part) ? `at ${joinCalls(part, DESCRIBED_FRAMES)}` : part).filter(
    Boolean,
  );
  return { trace: { message, details, frames }, end };
}

/** `main /shop/cart.c:4`, which ThreadSanitizer follows with the binary. Undefined without debug information. */
function toFrame(call: string): Frame | undefined {
  const words = call.split(" ");
  const at = words.findLastIndex((word) => PLACE.test(word));
  const [, file, line] = PLACE.exec(words[at] ?? "") ?? [];
  return file ? { file, line: Number(line), name: words.slice(0, at).join(" "), library: false } : undefined;
}
