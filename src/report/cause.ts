// What tells one cause of failure from another.
import { distinctChanges } from "../formats/diff.ts";
import type { Failure } from "./types.ts";

/** A longer message around a root cause is a dump of state, and only its start tells causes apart. */
const WRAPPER = { chars: 450, start: 80 };
/** All that a build system says of a test program. */
export const ONLY_FAILED = /^(?:fail(?:ed)?(?: \(exit status: \d+\))?|exit status \d+)$/i;

export function causeLines(failure: Failure): string[] {
  const { message, file, details = [], diff = [], output = [], causes = [] } = failure;
  const root = causes.at(-1);
  const own = isDump(failure) ? `${message.slice(0, WRAPPER.start)}…` : message;
  // A test program that only "Failed" tells why in what it printed.
  if (!file && details.length + diff.length === 0 && ONLY_FAILED.test(message)) return [message, ...output];
  const rootLines = root ? [`caused by: ${root.message}`, ...root.details ?? []] : [];
  return [own, ...rootLines, ...details, ...distinctChanges(diff)];
}

export function isDump({ message, causes }: Failure): boolean {
  return causes !== undefined && message.length > WRAPPER.chars;
}
