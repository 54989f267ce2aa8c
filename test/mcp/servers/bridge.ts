import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** Serves a stdio server over Streamable HTTP, for those that have no HTTP of their own. */
export function bridge({ command, args = [], env }, cwd) {
  const child = spawn(command, args, { env, cwd, stdio: ["pipe", "pipe", "ignore"] });
  const waiting = new Map();
  createInterface({ input: child.stdout }).on("line", (line) => waiting.get(JSON.parse(line).id)?.(line));
  return {
    async handler(request) {
      if (request.method !== "POST") return new Response(null, { status: 405 });
      const body = await request.text();
      const { id } = JSON.parse(body);
      const answer = id !== undefined && new Promise((resolve) => waiting.set(id, resolve));
      child.stdin.write(`${body}\n`);
      if (!answer) return new Response(null, { status: 202 });
      return new Response(await answer, { headers: { "content-type": "application/json" } });
    },
    stop: () => new Promise((resolve) => child.on("close", resolve).kill()),
  };
}
