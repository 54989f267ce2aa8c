import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { isObject, tryParse } from "../json/values.ts";
import { keepStructuredText } from "./keep-structured-text.ts";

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
