import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { isObject, tryParse } from "../../formats/json/values.ts";
import { memberOf, membersOf, objectOf } from "../../formats/json/members.ts";
import { McpError } from "../mcp-error.ts";
import type { Target } from "../types.ts";

/** The message on a line of a server's stdout. Undefined for anything else that it prints there. */
export function readMessage(line: string): JSONRPCMessage | undefined {
  // This also takes off the byte-order mark that .NET and PowerShell put before their first line.
  const message = tryParse(keepStructuredText(line.trimStart()));
  if (!isObject(message) || !message.jsonrpc) return undefined;
  // The SDK would pass over such an answer, and go on waiting.
  const malformed = !message.method && !isObject(message.result) && !isObject(message.error);
  const error = { code: -32603, message: "the answer holds neither a result object nor an error" };
  return (malformed ? { jsonrpc: "2.0", id: message.id, error } : message) as JSONRPCMessage;
}

/** Adds a result's `structuredContent` to a message once more as a string, which the SDK's parsing leaves alone. */
export function keepStructuredText(message: string): string {
  if (!message.includes('"structuredContent"') || tryParse(message) === undefined) return message;
  const members = membersOf(message);
  const result = members.findLast(({ key }) => key === "result");
  const structured = result && memberOf(result.json, "structuredContent");
  if (!structured) return message;
  result.json = `${result.json.slice(0, -1)},"structuredText":${JSON.stringify(structured)}}`;
  return objectOf(members);
}

/** The longest message that is read. A 64 MB document fits, with the escapes that it takes as a string. */
const ANSWER_MB = 128;

/** A function that is shown what a server sends, piece by piece, and throws once one message has grown too long. */
export function answerLimit({ name }: Target, endsMessage?: RegExp): (piece: string) => void {
  let length = 0;
  return (piece) => {
    length = endsMessage?.test(piece) ? 0 : length + piece.length;
    if (length <= ANSWER_MB << 20) return;
    throw new McpError("ANSWER_TOO_LARGE", `${name} sent an answer of more than ${ANSWER_MB} MB; the request has run`);
  };
}
