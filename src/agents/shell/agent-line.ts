import { commandConfig, type Overrides } from "../../config/resolve-settings.ts";
import type { SessionOptions } from "../../session/session.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import { type AgentName, readerOf, roomFor } from "../mod.ts";

const SWITCHED_OFF = /\bCARTOON_NO_(?:WRAP|SHIM)=(?!""|'')[^\s;]/;

/** The command line that an agent typed, inside the script that its shell was given. */
export interface AgentLine {
  line: string;
  /** The script with another line in its place. */
  scriptWith(line: string): string;
}

/** Claude Code has its shell `eval` the line and then save the working folder. Any other script is the line itself. */
export async function agentLine(script: string): Promise<AgentLine> {
  const whole = { line: script, scriptWith: (line: string) => line };
  if (!script.includes(" && eval ") || !script.includes("pwd -P >")) return whole;
  const last = (await import("unbash")).parse(script).commands.at(-1)?.command;
  const [evaluation, saving] = last?.type === "AndOr" ? last.commands.slice(-2) : [];
  if (evaluation?.type !== "Command" || saving?.type !== "Command" || saving.name?.value !== "pwd") return whole;
  const [word] = evaluation.args;
  if (evaluation.name?.value !== "eval" || word?.type !== "Word") return whole;
  return {
    line: word.value,
    scriptWith: (line) =>
      line === word.value ? script : script.slice(0, word.pos) + shellQuote(line) + script.slice(word.end),
  };
}

/** How output is shown to an agent that did not type `cartoon`. */
export function wiredOverrides(agent: AgentName | undefined): Overrides {
  return {
    wired: true,
    agentCuts: true,
    previewChars: readerOf(agent).previewChars,
    maxChars: roomFor(agent, false),
    maxCharsOnFailure: roomFor(agent, true),
  };
}

/** Whether wiring leaves a line's output alone. */
export function isLeftAlone({ command, config }: Pick<SessionOptions, "command" | "config">): boolean {
  const isOptedOut = SWITCHED_OFF.test(command.text) || commandConfig(config, command).wrap === false;
  return isOptedOut || command.interactive;
}
