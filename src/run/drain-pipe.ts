import { spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { nativeReader } from "../runtime/native.ts";
import { readChunk } from "./read-chunk.ts";

/** Takes output. False means that nobody reads it any more. */
export type Consumer = (bytes: Buffer) => Promise<boolean>;

const EMPTY: Buffer = Buffer.alloc(0);

/** After the command's end, a pipe that a background process holds open is read until it is quiet for this long… */
const QUIET_MS = 100;
/** …or has kept cartoon waiting this long in all, or has given more than the command can have left in it. */
const GRACE_MS = 300;
const GRACE_BYTES = 4 << 20;

/** The most that a background process may add to the archive, in blocks of 512 bytes. */
const BACKGROUND_BLOCKS = 20_000;

/** Reads a pipe to its end, or until shortly after the command's. What comes later goes to the descriptor `log`. */
export async function drainPipe(fd: number, exited: Promise<unknown>, consume: Consumer, log?: number): Promise<void> {
  const native = nativeReader(fd);
  const grace = { ms: GRACE_MS, bytes: GRACE_BYTES };
  let ended = false;
  let startWaiting = () => {};
  exited.then(() => {
    ended = true;
    startWaiting();
  });

  /** The next bytes, or undefined where waiting for them has been given up. */
  function next(): Promise<Buffer | undefined> {
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      let since: number | undefined;
      startWaiting = () => {
        since = Date.now();
        // The second step lets a read that has completed while we were busy come first.
        timer = setTimeout(() => timer = setTimeout(() => resolve(undefined), 10), QUIET_MS);
      };
      if (ended) startWaiting();
      const reading = native?.read().then(({ value = EMPTY }) =>
        Buffer.from(value.buffer, value.byteOffset, value.length)
      );
      (reading ?? readChunk(fd)).catch(() => EMPTY).then((bytes) => {
        clearTimeout(timer);
        startWaiting = () => {};
        if (since !== undefined) {
          grace.ms -= Date.now() - since;
          grace.bytes -= bytes.length;
        }
        resolve(bytes);
      });
    });
  }

  let bytes: Buffer | undefined;
  do bytes = grace.ms > 0 && grace.bytes > 0 ? await next() : undefined; while (bytes?.length && await consume(bytes));
  await native?.cancel();
  if (!bytes) handOver(fd, log);
  // Closing our end gives the command the SIGPIPE that it would have got from a reader that left.
  else closeSync(fd);
}

/** Leaves a reader behind, without which a background process would die of SIGPIPE. It ends with that process. */
function handOver(fd: number, log: number | undefined): void {
  const script = `ulimit -c 0; ulimit -f ${BACKGROUND_BLOCKS}; cat; exec cat >/dev/null`;
  const options = { detached: true, cwd: "/", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } };
  spawn("/bin/sh", ["-c", script], { ...options, stdio: [fd, log ?? "ignore", "ignore"] }).on("error", () => {})
    .unref();
}
