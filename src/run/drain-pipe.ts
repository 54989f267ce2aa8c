import { spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { nativeReader } from "../runtime/native.ts";
import { type Consumer, readChunk } from "./read-chunk.ts";

const EMPTY: Buffer = Buffer.alloc(0);

/**
 * After the command's end, a pipe that a background process holds open is read until it is quiet for this long. A read
 * on a thread may be slow to start on a busy machine, and gets longer.
 */
const QUIET_MS = 100;
const THREAD_QUIET_MS = 700;

/** A pipe that is never quiet is read for this long, and then until it has been seen empty, or has given this much. */
const GRACE_MS = 300;
const GRACE_BYTES = 4 << 20;
/** A read of fewer bytes than this has emptied the pipe. */
const PIPE_BYTES = 1 << 14;

/** The most that a background process may add to the archive, in blocks of 512 bytes. */
const BACKGROUND_BLOCKS = 20_000;

/** Reads a pipe to its end, or until shortly after the command's. What comes later goes to the descriptor `log`. */
export async function drainPipe(fd: number, exited: Promise<unknown>, consume: Consumer, log?: number): Promise<void> {
  const native = nativeReader(fd);
  let endedAt: number | undefined;
  let startWaiting = () => {};
  exited.then(() => {
    endedAt = Date.now();
    startWaiting();
  });

  /** The next bytes, or undefined where waiting for them has been given up. */
  function next(): Promise<Buffer | undefined> {
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      // The second step lets a read that has completed while we were busy come first.
      startWaiting = () =>
        timer = setTimeout(() => timer = setTimeout(resolve, 10, undefined), native ? QUIET_MS : THREAD_QUIET_MS);
      if (endedAt) startWaiting();
      const reading = native?.read().then(({ value = EMPTY }) =>
        Buffer.from(value.buffer, value.byteOffset, value.length)
      );
      (reading ?? readChunk(fd)).catch(() => EMPTY).then((bytes) => {
        clearTimeout(timer);
        startWaiting = () => {};
        resolve(bytes);
      });
    });
  }

  let bytes: Buffer | undefined;
  for (let lateBytes = 0, shortReads = 0; (bytes = await next())?.length && await consume(bytes);) {
    if (!endedAt) continue;
    lateBytes += bytes.length;
    shortReads += Number(bytes.length < PIPE_BYTES);
    // The first two reads may have been under way before the command's last write.
    if (lateBytes > GRACE_BYTES || (shortReads > 2 && Date.now() - endedAt > GRACE_MS)) {
      bytes = undefined;
      break;
    }
  }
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
