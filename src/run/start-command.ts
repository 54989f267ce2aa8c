import { type ChildProcess, spawn, type StdioOptions } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { codeOf, messageOf } from "../text/message-of.ts";

/** A command that could not be started, with the status that a shell gives it. */
export class StartError extends Error {
  readonly exit: number;

  constructor(program: string, error: unknown) {
    super(`${program}: ${causeOf(program, error)}`);
    this.exit = codeOf(error) === "ENOENT" ? 127 : 126;
  }
}

function causeOf(program: string, error: unknown): string {
  const exists = program.includes("/") && existsSync(program);
  if (codeOf(error) === "ENOENT") return exists ? "its interpreter was not found" : "command not found";
  if (exists && statSync(program).isDirectory()) return "is a directory";
  return codeOf(error) === "EACCES" ? "permission denied" : messageOf(error);
}

/** Starts a command as a shell would. */
export async function startCommand(
  [program, ...args]: readonly string[],
  stdio: Exclude<StdioOptions, string>,
): Promise<ChildProcess> {
  // Windows starts a .cmd launcher only through cmd.exe, with quoting of its own.
  const start = process.platform === "win32" ? (await import("cross-spawn")).default as typeof spawn : spawn;
  try {
    if (program === "") throw Object.assign(new Error(), { code: "ENOENT" });
    const child = start(program, args, { stdio });
    if (child.pid !== undefined) return child;
    throw await new Promise((resolve) => child.on("error", resolve));
  } catch (error) {
    const code = codeOf(error);
    // A shell runs a script that has no #! line. It also tells a file on the PATH that is not executable from none.
    if (code === "ENOEXEC") return startCommand(["/bin/sh", "-c", 'exec "$@"', "cartoon", program, ...args], stdio);
    // The runtime needs free descriptors above the highest that it passes on, and the limit may leave none.
    if ((code === "EINVAL" || code === "EMFILE") && stdio.length > 3) {
      return startCommand(
        [program, ...args],
        stdio.slice(0, stdio.slice(0, -1).findLastIndex((to) => to !== "ignore") + 1),
      );
    }
    throw new StartError(program, code === "ENOENT" && isOnPath(program) ? { code: "EACCES" } : error);
  }
}

function isOnPath(program: string): boolean {
  const isPlainFile = (path: string) =>
    ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o170111) === 0o100000;
  return program !== "" && !program.includes("/") &&
    (process.env.PATH ?? "").split(":").some((folder) =>
      existsSync(`${folder}/${program}`) && isPlainFile(`${folder}/${program}`)
    );
}
