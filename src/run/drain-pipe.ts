import { spawn } from "node:child_process";
import { closeSync, read } from "node:fs";

/** Takes output. False means that nobody reads it any more. */
export type Consumer = (bytes: Buffer) => Promise<boolean>;

const SLAB_BYTES = 1 << 18;
const READ_BYTES = 1 << 16;

/** After the command's end, a pipe that a background process holds open is read until it is quiet for this long… */
const QUIET_MS = 100;
/** …or has kept cartoon waiting this long in all, or has given more than the command can have left in it. */
const GRACE_MS = 300;
const GRACE_BYTES = 4 << 20;

/** The most that a background process may add to the archive, in blocks of 512 bytes. */
const BACKGROUND_BLOCKS = 20_000;

/** Reads a pipe to its end, or until shortly after the command's. What comes later goes to the descriptor `log`. */
export async function drainPipe(fd: number, exited: Promise<unknown>, consume: Consumer, log?: number): Promise<void> {
  let slab = Buffer.allocUnsafe(SLAB_BYTES);
  let ended = false;
  let startWaiting = () => {};
  const grace = { ms: GRACE_MS, bytes: GRACE_BYTES };
  exited.then(() => {
    ended = true;
    startWaiting();
  });

  /** The number of bytes read, or undefined where waiting for them has been given up. */
  function next(): Promise<number | undefined> {
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      let since: number | undefined;
      startWaiting = () => {
        since = Date.now();
        // The second step lets a read that has completed while we were busy come first.
        timer = setTimeout(() => timer = setTimeout(() => resolve(undefined), 10), QUIET_MS);
      };
      if (ended) startWaiting();
      read(fd, slab, 0, slab.length, null, (error, length) => {
        clearTimeout(timer);
        startWaiting = () => {};
        if (since !== undefined) [grace.ms, grace.bytes] = [grace.ms - (Date.now() - since), grace.bytes - length];
        resolve(error ? 0 : length);
      });
    });
  }

  while (true) {
    const length = grace.ms > 0 && grace.bytes > 0 ? await next() : undefined;
    if (length === undefined) return handOver(fd, log);
    const bytes = slab.subarray(0, length);
    slab = slab.length - length < READ_BYTES ? Buffer.allocUnsafe(SLAB_BYTES) : slab.subarray(length);
    // Closing our end gives the command the SIGPIPE that it would have got from the reader that left.
    if (length === 0 || !await consume(bytes)) return closeSync(fd);
  }
}

/** Leaves a reader behind, without which a background process would die of SIGPIPE. It ends with that process. */
function handOver(fd: number, log: number | undefined): void {
  const script = `ulimit -c 0; ulimit -f ${BACKGROUND_BLOCKS}; cat; exec cat >/dev/null`;
  const options = { detached: true, cwd: "/", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } };
  spawn("/bin/sh", ["-c", script], { ...options, stdio: [fd, log ?? "ignore", "ignore"] }).on("error", () => {})
    .unref();
}
