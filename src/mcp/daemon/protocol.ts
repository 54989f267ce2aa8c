// The background process greets with one line, its build. The caller then sends one line, and gets one back.
import type { ErrorCode } from "../mcp-error.ts";
import type { Request } from "../types.ts";

/** `stop` must keep its shape, since every later build sends it to this one. */
export type Order =
  | { request: Request; idleSeconds: number }
  | { stop: { server?: string; afterCalls?: boolean } };

export interface Answer {
  result?: unknown;
  error?: { code: ErrorCode; message: string };
}
