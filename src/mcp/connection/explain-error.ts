import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, SseError } from "@modelcontextprotocol/client";
import { clip } from "../../text/clip.ts";
import { messageOf } from "../../text/message-of.ts";
import { McpError } from "../mcp-error.ts";
import { redact, secretsOf } from "../secrets.ts";
import type { Arguments, Target } from "../types.ts";
import { STREAM_LOST } from "./http-transport.ts";

const QUESTION_CHARS = 1000;
const HTTP_BODY_CHARS = 400;
/** The error codes for a capability that we lack, and for a page that the user would have to visit. */
const ASKS_FOR_INPUT = [-32021, -32042];
const UNANSWERED = [SdkErrorCode.CapabilityNotSupported, SdkErrorCode.InputRequiredRoundsExceeded];
const UNREADABLE = [
  SdkErrorCode.InvalidResult,
  SdkErrorCode.UnsupportedResultType,
  SdkErrorCode.ClientHttpUnexpectedContent,
];

export function inputRequired({ name }: Target, request: string): McpError {
  return new McpError("INPUT_REQUIRED", `${name} asks for input that cannot be given here: ${request}`);
}

/** What a server asks of the user or of a model: its words, the page to visit and the fields to fill in. */
export function questionOf(method: string, { message, messages, url, requestedSchema }: Arguments): string {
  const fields = Object.keys((requestedSchema as Arguments | undefined)?.properties ?? {});
  const said = [message ?? JSON.stringify(messages), url, fields.length > 0 && `[${fields.join(", ")}]`].filter(
    Boolean,
  );
  return said.length > 0 ? `${clip(said.join(" "), QUESTION_CHARS)} (${method})` : method;
}

/** What the SDK threw, as a code and a cause. */
export function explainError(thrown: unknown, target: Target): McpError {
  let error = thrown;
  while (error instanceof Error && error.cause instanceof Error) error = error.cause;
  if (error instanceof McpError) return error;
  const { name } = target;
  const message = messageOf(error);
  if (error instanceof ProtocolError && error.code !== STREAM_LOST) {
    const detail = error.data === undefined ? message : `${message} ${JSON.stringify(error.data)}`;
    if (ASKS_FOR_INPUT.includes(error.code)) return inputRequired(target, detail);
    return new McpError("PROTOCOL_ERROR", `${detail} (${error.code})`);
  }
  if (error instanceof SdkHttpError || (error instanceof SseError && error.code)) {
    const [status, body] = error instanceof SseError
      ? [error.code, message]
      : [error.status, error.data.text || message];
    const said = clip(redact(String(body), secretsOf([target])).replace(/\s+/g, " "), HTTP_BODY_CHARS);
    return new McpError("HTTP_ERROR", `${name} answered with HTTP ${status}: ${said}`);
  }
  if (error instanceof SdkError && UNANSWERED.includes(error.code)) {
    return inputRequired(target, message.split(": no handler")[0]);
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return new McpError("TIMEOUT", `${name} did not finish starting`);
  }
  if (error instanceof SyntaxError || (error instanceof SdkError && UNREADABLE.includes(error.code))) {
    return new McpError("PROTOCOL_ERROR", `${name} did not answer in MCP: ${message}`);
  }
  const place = target.url ? ` at ${new URL(target.url).host}` : "";
  // Bun adds advice for its own users.
  return new McpError("CONNECTION_ERROR", `${name}${place}: ${message.split(" For more information")[0]}`);
}
