import { withoutColour } from "../lines/clean-line.ts";
import { printable } from "../text/printable.ts";

export type ErrorCode =
  | "ANSWER_TOO_LARGE"
  | "AUTH_REQUIRED"
  | "BAD_CONFIG"
  | "CONFIRMATION_REQUIRED"
  | "CONNECTION_ERROR"
  | "HANDLER_ERROR"
  | "HTTP_ERROR"
  | "INPUT_REQUIRED"
  | "INVALID_ARGUMENTS"
  | "LOGIN_FAILED"
  | "PROCESS_DIED"
  | "PROTOCOL_ERROR"
  | "TIMEOUT"
  | "TOOL_DENIED"
  | "TOOL_ERROR"
  | "TRUST_REQUIRED"
  | "UNKNOWN_PROMPT"
  | "UNKNOWN_SERVER"
  | "UNKNOWN_TOOL";

/** Why a server could not be asked, or did not answer. */
export class McpError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    // Much of a message is a server's text, and is shown on a terminal.
    super(printable(withoutColour(message).replaceAll("\r\n", "\n")));
    this.code = code;
  }

  override toString(): string {
    return `Error [${this.code}]: ${this.message}`;
  }
}
