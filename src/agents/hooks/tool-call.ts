import type { Payload } from "./read-payload.ts";

/** The tool that a payload is about, whichever client sent it. */
export interface ToolCall {
  tool: string;
  input: Payload;
  /** The shell string, for a tool that has one. */
  command: string | undefined;
}

/** Each client's name for its own terminal tool. */
const TERMINALS = new Set(["Bash", "bash", "run_shell_command", "run_in_terminal"]);

/** A longer command is a file being written, and nesting in it could keep the shell parser busy. */
const COMMAND_CHARS = 16_000;

export function toolCall(payload: Payload): ToolCall {
  const given = payload.tool_input ?? payload.toolArgs ?? payload.input?.args ?? {};
  const input = typeof given === "string" ? JSON.parse(given) : given;
  const tool = payload.tool_name ?? payload.toolName ?? payload.input?.tool;
  const command = typeof input.command === "string" ? input.command : undefined;
  if (command?.length > COMMAND_CHARS) {
    throw new RangeError(`a command of more than ${COMMAND_CHARS} characters is ignored`);
  }
  return { tool, input, command };
}

export function isTerminal({ tool }: ToolCall): boolean {
  return TERMINALS.has(tool);
}
