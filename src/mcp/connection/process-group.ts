import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Target } from "../types.ts";

const WINDOWS = process.platform === "win32";
/** Reads from a pipe that closes only when we die, however that happens, and then ends the group. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/** A server with all that it starts: `npx` alone is three processes. */
export interface ProcessGroup {
  leader: ChildProcessWithoutNullStreams;
  terminate(): void;
  kill(): void;
}

export async function startGroup({ command: [program, ...args], cwd, inherited, env }: Target): Promise<ProcessGroup> {
  const start = WINDOWS ? (await import("cross-spawn")).default as typeof spawn : spawn;
  const leader = start(program, args, { cwd, env: { ...inherited, ...env }, detached: !WINDOWS, windowsHide: true });
  await new Promise((resolve, reject) => leader.on("spawn", resolve).on("error", reject));
  const watchdog = WINDOWS ? undefined : spawn("/bin/sh", ["-c", WATCHDOG, "cartoon-watchdog", `${leader.pid}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
  }).on("error", () => {});
  const signal = (name: NodeJS.Signals): void => {
    try {
      process.kill(WINDOWS ? leader.pid! : -leader.pid!, name);
    } catch { /* They have all ended. */ }
  };
  return {
    leader,
    terminate: () => signal("SIGTERM"),
    kill() {
      signal("SIGKILL");
      watchdog?.kill("SIGKILL");
    },
  };
}
