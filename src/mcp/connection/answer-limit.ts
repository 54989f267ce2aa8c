import { McpError } from "../mcp-error.ts";
import type { Target } from "../types.ts";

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
