import { once } from "node:events";
import { chmodSync, renameSync, rmSync, statSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { sleep } from "../../runtime/sleep.ts";
import { messageOf } from "../../text/message-of.ts";
import { Pool } from "../connection/pool.ts";
import { isObject, parseExactly, tryParse } from "../../formats/json/values.ts";
import { lineReader } from "../line-reader.ts";
import { McpError } from "../mcp-error.ts";
import { ownBuild } from "../../runtime/own-program.ts";
import type { Answer, Order } from "./dial.ts";
import { Restarts } from "./restarts.ts";

const CHECK_MS = 500;
/** How long the caller that started the process may take to reach it. */
const FIRST_CALL_MS = 10_000;

/** The background process: holds the servers until the last one has gone idle, or it is told to stop. */
export async function serve(path: string): Promise<void> {
  const build = ownBuild();
  const restarts = new Restarts();
  const pool = new Pool(restarts);
  const callers = new Set<Socket>();
  let awaitedUntil = Date.now() + FIRST_CALL_MS;
  let stop!: () => void;
  const stopped = new Promise<void>((resolve) => stop = resolve);

  const obey = async (order: Order, caller: Socket, signal: AbortSignal): Promise<unknown> => {
    if ("status" in order) return pool.servers;
    awaitedUntil = 0;
    if ("request" in order) return pool.send(order.request, signal, order.idleSeconds * 1000);
    const { server, afterCalls } = order.stop;
    if (server !== undefined) return pool.close(server);
    withdraw();
    if (afterCalls && callers.size > 1) return;
    await pool.close(undefined, afterCalls ? "another version of cartoon took over" : undefined);
    caller.on("close", stop);
  };

  const listener = createServer((caller) => {
    const left = new AbortController();
    callers.add(caller);
    caller.on("error", () => {}).on("close", () => {
      callers.delete(caller);
      left.abort(new Error("the caller has left"));
    });
    caller.setEncoding("utf8").on(
      "data",
      lineReader(async (line) => {
        const order = tryParse(line, parseExactly) as Order;
        const answer = await answerOf(() => obey(order, caller, left.signal));
        // A notice for a caller that has left is kept for the next one.
        if (isObject(order) && "request" in order && !left.signal.aborted) {
          answer.notice = restarts.takeNotice(order.request.target);
        }
        caller.write(`${JSON.stringify(answer)}\n`);
      }),
    );
    caller.write(`${build}\n`);
  });

  // Renaming replaces the socket of a killed process, and keeps the runtime from removing that of a later one.
  const draft = join(dirname(path), `${process.pid}.new`);
  rmSync(draft, { force: true });
  await once(listener.listen(draft), "listening");
  chmodSync(draft, 0o600);
  const { ino } = statSync(draft);
  renameSync(draft, path);
  const isReachable = () => statSync(path, { throwIfNoEntry: false })?.ino === ino;
  const withdraw = () => isReachable() && rmSync(path);

  // One server's fault must not take the others down.
  process.on("unhandledRejection", () => {}).on("SIGTERM", stop).on("SIGINT", stop).on("SIGHUP", stop);
  const check = setInterval(() => {
    const unneeded = (pool.isEmpty && Date.now() > awaitedUntil) || !isReachable();
    if (callers.size === 0 && unneeded) stop();
  }, CHECK_MS);
  await stopped;
  clearInterval(check);
  withdraw();
  listener.close();
  await pool.close(undefined, "the background process had ended");
  // Callers that were cut off are still being told why.
  if (callers.size > 0) await sleep(CHECK_MS);
}

async function answerOf(step: () => Promise<unknown>): Promise<Answer> {
  try {
    return { result: await step() };
  } catch (error) {
    return { error: { code: error instanceof McpError ? error.code : "CONNECTION_ERROR", message: messageOf(error) } };
  }
}
