import { connect } from "node:net";
import { lineReader } from "../line-reader.ts";
import type { ErrorCode } from "../mcp-error.ts";
import type { Request } from "../types.ts";

const GREETING_MS = 5000;

/** A background process that has greeted us, and so will not leave before it has answered. */
export interface Line {
  build: string;
  /** Undefined where the process died first. */
  ask(order: Order): Promise<Answer | undefined>;
  /** Also cancels what was asked. */
  hangUp(): void;
}

/** Undefined where nothing listens. Rejects where something does, but is stuck. */
export function dial(path: string): Promise<Line | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(path);
    const hangUp = () => void socket.destroy();
    const stuck = setTimeout(() => {
      reject(new Error("the background process does not answer"));
      hangUp();
    }, GREETING_MS);
    let receive = (build?: string): void => {
      clearTimeout(stuck);
      const answer = new Promise<string | undefined>((next) => receive = next);
      const ask = async (order: Order) => {
        socket.write(`${JSON.stringify(order)}\n`);
        const text = await answer;
        hangUp();
        return text === undefined ? undefined : JSON.parse(text);
      };
      resolve(build === undefined ? undefined : { build, ask, hangUp });
    };
    socket.setEncoding("utf8").on("data", lineReader((line) => receive(line)));
    socket.on("error", () => receive()).on("close", () => receive());
  });
}

// The background process greets with one line, its build. The caller then sends one line, and gets one back.

/** `stop` must keep its shape, since every later build sends it to this one. */
export type Order =
  | { request: Request; idleSeconds: number }
  | { stop: { server?: string; afterCalls?: boolean } }
  | { status: true };

export interface Answer {
  result?: unknown;
  /** That the server started afresh, and why. */
  notice?: string;
  error?: { code: ErrorCode; message: string };
}
