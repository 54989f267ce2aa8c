// The messages in what Vitest's tests write to the console.
import { isFrame } from "../../src/formats/traces/node.ts";
import type { Log } from "../kit/mod.ts";
import { NODE_PROCESS, TRACE_HINT } from "./warnings.ts";

/** The longest message that is looked for among copies of itself. */
const MAX_COPY_LINES = 20;

/** Vitest joins what a test logs at about one time. A stack ends a message, and a warning of Node's is one. */
export function splitMessages(lines: readonly string[]): string[][] {
  const messages: string[][] = [];
  let isOpen = false;
  for (const [index, text] of lines.entries()) {
    if (TRACE_HINT.test(text)) continue;
    const isWarning = NODE_PROCESS.test(text);
    const followsStack = index > 0 && isFrame(lines[index - 1]) && !lines[index - 1].endsWith("{") && /^\S/.test(text);
    if (!isOpen || isWarning || followsStack) messages.push([]);
    messages.at(-1)!.push(text.replace(NODE_PROCESS, "(node) "));
    isOpen = !isWarning;
  }
  return messages.flatMap(splitCopies);
}

/** A poll or a render that logs the same lines each time makes one long log of them. */
function splitCopies(message: string[]): string[][] {
  const lines = message.filter((text) => text.trim() !== "");
  for (let size = 1; size <= Math.min(MAX_COPY_LINES, lines.length / 2); size++) {
    const isRepeated = lines.length % size === 0 && lines.every((text, index) => text === lines[index % size]);
    if (isRepeated) return Array<string[]>(lines.length / size).fill(lines.slice(0, size));
  }
  return [message];
}

/** Leaves one of the copies that a failed test logged in a row, with their count. The kit counts those of the others. */
export function foldFailuresLogs(logs: Log[]): void {
  const rows: { log: Log; count: number }[] = [];
  for (const log of logs.splice(0)) {
    const last = rows.at(-1);
    const owner = log.owner?.();
    if (owner && last?.log.owner?.() === owner && last.log.lines.join("\n") === log.lines.join("\n")) last.count++;
    else rows.push({ log, count: 1 });
  }
  for (const { log, count } of rows) {
    const [first, ...rest] = log.lines.filter((text) => text.trim() !== "");
    logs.push(count > 1 && first ? { ...log, lines: [`${first} (×${count})`, ...rest] } : log);
  }
}
