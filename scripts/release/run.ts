import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs a program in a folder and resolves to its stdout. A failure rejects, with its stderr. */
export async function run(
  cwd: string,
  program: string,
  ...args: string[]
): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, maxBuffer: 1 << 28 }))
    .stdout;
}
