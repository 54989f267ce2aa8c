import { spawn } from "node:child_process";
import { ownBuild, ownProgram } from "../../runtime/own-program.ts";
import { sleep } from "../../runtime/sleep.ts";
import { withLock } from "../../store/with-lock.ts";
import { dial, type Line } from "./dial.ts";

const START_MS = 10_000;

/** Starts the background process, in place of one of another build, unless a parallel call has just done so. */
export function startDaemon(path: string): Promise<Line | undefined> {
  return withLock(path, async () => {
    const running = await dial(path);
    if (running?.build === ownBuild()) return running;
    await running?.ask({ stop: { afterCalls: true } });

    const [program, ...args] = ownProgram();
    // The name is set, since a copy named mcptoon would read its arguments differently.
    const options = { argv0: "cartoon", cwd: "/", detached: true, stdio: "ignore" } as const;
    let failed = false;
    const fail = () => failed = true;
    spawn(program, [...args, "mcp", "daemon", path], options).on("error", fail).on("exit", fail).unref();
    for (const deadline = Date.now() + START_MS; !failed && Date.now() < deadline; await sleep(3)) {
      const line = await dial(path);
      if (line) return line;
    }
  });
}
