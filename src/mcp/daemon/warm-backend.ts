import { directBackend } from "../direct-backend.ts";
import { McpError } from "../mcp-error.ts";
import type { Backend } from "../types.ts";
import { dial, type Line } from "./dial.ts";
import { ownBuild } from "../../runtime/own-program.ts";
import { socketPath } from "./sockets.ts";

/** Connections in the background process, or in this one where that cannot run. */
export function warmBackend(idleSeconds: number, tell: (notice: string) => void): Backend {
  const direct = directBackend();
  // A named pipe cannot be kept from other users with what the runtimes offer.
  let unavailable = process.platform === "win32";
  return {
    async send(request, signal) {
      const line = unavailable ? undefined : await reach().catch(() => undefined);
      if (!line) {
        unavailable = true;
        if (request.method === "tools/call" && !request.target.url) {
          tell(`${request.target.name} started afresh: no background process can run here to keep it`);
        }
        return direct.send(request, signal);
      }
      if (signal.aborted) line.hangUp();
      signal.addEventListener("abort", line.hangUp);
      // From here on nothing is tried again, since the server may have the request.
      const answer = await line.ask({ request, idleSeconds });
      if (!answer) {
        const cause = `the background process ended before ${request.target.name} answered; the request may have run`;
        throw new McpError("CONNECTION_ERROR", cause);
      }
      if (answer.notice) tell(answer.notice);
      if (answer.error) throw new McpError(answer.error.code, answer.error.message);
      return answer.result;
    },
    close: direct.close,
  };
}

async function reach(): Promise<Line | undefined> {
  const path = socketPath();
  const line = await dial(path);
  if (line?.build === ownBuild()) return line;
  line?.hangUp();
  return (await import("./start-daemon.ts")).startDaemon(path);
}
