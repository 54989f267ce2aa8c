import type { Backend } from "./types.ts";

/** Connections in this process. The SDK is loaded only once there is something to send. */
export function directBackend(): Backend {
  let pool: Promise<Backend> | undefined;
  return {
    async send(request, signal) {
      pool ??= import("./connection/pool.ts").then(({ Pool }) => new Pool());
      return (await pool).send(request, signal);
    },
    async close() {
      await (await pool)?.close();
    },
  };
}
