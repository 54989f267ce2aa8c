import { lstatSync, readFileSync } from "node:fs";
import { type Payload, PAYLOAD_BYTES } from "./read-payload.ts";

/** A finished tool call's result, as one client hands it over. */
export interface ToolResult {
  output: Buffer;
  exit: number | undefined;
  /** The client's own exit line goes back into the reply. */
  showsExit?: boolean;
  /** The reply that puts a text in the output's place. */
  reply(text: string): object;
}

/** A client's file: undefined where the payload is not that of a finished call. */
export interface ResultReader {
  readResult(payload: Payload): ToolResult | undefined;
}

/** The whole output, from the file in which a client has saved it. */
export function readSavedOutput(path: string): Buffer {
  const stats = lstatSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > PAYLOAD_BYTES) {
    throw new RangeError(`saved output of more than ${PAYLOAD_BYTES >> 20} MB is ignored`);
  }
  return readFileSync(path);
}
