import { planCommand } from "./shell/plan.ts";
import { DEFAULT_SETTINGS } from "./config/default-settings.ts";
import type { Settings } from "./config/settings.ts";
import { replay } from "./pipeline/replay.ts";
import type { Report } from "./report/types.ts";

/** A finished run, and how to show it. */
export interface ReduceInput extends Partial<Settings> {
  /** What the command printed. */
  text: string;
  /** The command, as a shell string or an argument list. It marks viewers, and is a hint for the adapters. */
  command?: string | readonly string[];
  exitCode?: number;
  /** The folder that paths are shown relative to. */
  root?: string;
  /** How the reader can get the whole text. With it, reports are cut to their default size and end with it. */
  pointer?: string;
}

export interface ReduceResult {
  /** What the agent should read. */
  text: string;
  /** False where the text came back as it was. */
  changed: boolean;
  reports: Report[];
}

/**
 * Reduces a command's output to what a coding agent needs. It touches no file and starts no process.
 *
 * @example
 * ```ts
 * const { text } = await reduce({ text: "retrying the upload\n".repeat(40), exitCode: 0 });
 * if (text !== "retrying the upload (×40)\n") throw new Error(text);
 * ```
 */
export async function reduce(input: ReduceInput): Promise<ReduceResult> {
  const { text, command = [], exitCode, root, pointer, ...chosen } = input;
  const plan = await planCommand(command);
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  const settings = {
    ...DEFAULT_SETTINGS,
    source: plan.viewer && !chosen.level,
    // A harness that names the command stands where wiring does: its agent did not type cartoon.
    wired: plan.segments.length > 0 && !chosen.level,
    ...Object.fromEntries(given),
  };
  const { text: shown, changed, reports } = await replay(
    { plan, output: text, exit: exitCode, root, pointer, userAdapters: [] },
    settings,
  );
  return { text: shown, changed, reports };
}
