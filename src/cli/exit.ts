import { constants } from "node:os";
import type { Ending } from "../lines/types.ts";
import { sleep } from "../runtime/sleep.ts";

/** How long a signal gets to end this process, before it exits with the shell's status for that signal. */
const DELIVERY_MS = 100;

/** The status that a shell reports for an ending. */
export function statusOf({ exit, signal }: Ending): number {
  return signal ? 128 + constants.signals[signal as NodeJS.Signals] : exit ?? 0;
}

/** Ends cartoon as the command ended. */
export async function exitLike(ending: Ending): Promise<never> {
  const signal = ending.signal as NodeJS.Signals | undefined;
  if (signal && process.platform !== "win32") {
    try {
      // Adding and removing a listener restores the default action, in place of the runtime's crash report.
      if (signal !== "SIGKILL") process.on(signal, ignore).off(signal, ignore);
    } catch { /* Deno keeps some signals for itself. */ }
    process.kill(process.pid, signal);
    await sleep(DELIVERY_MS);
  }
  process.exit(statusOf(ending));
}

function ignore(): void {}
