import { spawn } from "node:child_process";
import { stdinReader } from "../../runtime/native.ts";

/** A longer run gets the real cut. */
const WHOLE_BYTES = 64 << 20;

/** How long the rest of a run is waited for once `head` has its lines. */
const HEAD_PATIENCE_MS = 5000;

export interface CutRun {
  /** What the real program printed, and its exit status. */
  shown: Buffer;
  status: number;
  /** All that came through the pipe, unless that was too much or too slow. */
  whole: Buffer | undefined;
}

/** Passes stdin through the real `tail` or `head`, and keeps all of it too. */
export async function readBehindCut(program: string, lines: string): Promise<CutRun> {
  const child = spawn(program, ["-n", lines], { stdio: ["pipe", "pipe", "inherit"] });
  const shown: Buffer[] = [];
  child.stdout.on("data", (bytes) => shown.push(bytes));
  child.stdin.on("error", () => {});
  let hasEnded = false;
  const ended = new Promise<number>((resolve, reject) => {
    child.on("error", reject).on("close", (status) => {
      hasEnded = true;
      resolve(status ?? 1);
    });
  });

  async function copy(): Promise<Buffer | undefined> {
    const chunks: Uint8Array[] = [];
    let total = 0;
    const next = stdinReader();
    for (let bytes: Uint8Array | undefined; (bytes = await next());) {
      if ((total += bytes.length) <= WHOLE_BYTES) chunks.push(bytes);
      else if (hasEnded) return undefined;
      if (!hasEnded) await Promise.race([new Promise((resolve) => child.stdin.write(bytes!, resolve)), ended]);
    }
    child.stdin.end();
    return total <= WHOLE_BYTES ? Buffer.concat(chunks) : undefined;
  }

  const impatience = ended.then(() =>
    new Promise<undefined>((resolve) => setTimeout(resolve, HEAD_PATIENCE_MS, undefined))
  );
  const whole = await Promise.race([copy(), impatience]);
  return { status: await ended, shown: Buffer.concat(shown), whole };
}
