import { shellQuote } from "../text/shell-quote.ts";
import { isInteractive } from "./is-interactive.ts";
import { isViewer } from "./is-viewer.ts";
import { unwrap } from "./unwrap.ts";

/** What can be told of a command before it runs. */
export interface CommandFacts {
  /** The command as one would type it. */
  text: string;
  /** The main program's name. It holds no argument, and so no secret. */
  name: string;
  /** The programs that produce the output, without their launchers. */
  calls: string[][];
  /** Some of the output is the text of files, diffs or search hits. */
  viewer: boolean;
  /** It is cartoon itself, whose output is never reduced again. */
  reduced: boolean;
  /** A watch mode or a debugger. */
  interactive: boolean;
}

const SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh"]);
const PREPARATION = new Set(["cd", "pushd", "export", "set", "source", ".", "echo", "printf", "mkdir", "rm", "sleep"]);

/** Describes an argument list, or a shell string. */
export async function describeCommand(command: string | readonly string[]): Promise<CommandFacts> {
  const calls = await producers(command);
  return {
    text: typeof command === "string" ? command : command.map(shellQuote).join(" "),
    name: (calls.find(([program]) => !PREPARATION.has(program)) ?? calls.at(-1))?.[0] ?? "",
    calls,
    viewer: calls.some(isViewer),
    reduced: calls.some(([program]) => program === "cartoon" || program === "mcptoon"),
    interactive: calls.some(isInteractive),
  };
}

async function producers(command: string | readonly string[]): Promise<string[][]> {
  if (typeof command === "string") {
    const { parsePipelines } = await import("./parse-pipelines.ts");
    const found: string[][] = [];
    for (const stages of parsePipelines(command)) {
      // Later stages only filter, so `pytest | grep FAILED` shows no file. But `xargs` runs a command of its own.
      found.push(...await producers(stages.findLast((stage) => unwrap(stage)[0] === "xargs") ?? stages[0]));
    }
    return found;
  }
  const call = unwrap(command);
  if (call.length === 0) return [];
  const flag = SHELLS.has(call[0]) ? call.findIndex((arg) => /^-[a-z]*c$/.test(arg)) : -1;
  return flag > 0 && flag + 1 < call.length ? producers(call[flag + 1]) : [call];
}
