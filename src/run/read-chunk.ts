import { read } from "node:fs";
import { codeOf } from "../text/message-of.ts";

const CHUNK_BYTES = 1 << 18;

const scratch = new Map<number, Buffer>();

/** The next bytes of a descriptor; none at its end. */
export function readChunk(fd: number): Promise<Buffer> {
  if (!scratch.has(fd)) scratch.set(fd, Buffer.allocUnsafe(CHUNK_BYTES));
  const bytes = scratch.get(fd)!;
  return new Promise((resolve, reject) => {
    read(fd, bytes, 0, bytes.length, null, (error, length) => {
      if (codeOf(error) === "EAGAIN") setTimeout(() => resolve(readChunk(fd)), 10);
      // Windows reports the end of a pipe as an error.
      else if (error && codeOf(error) !== "EOF") reject(error);
      else if (length === CHUNK_BYTES) {
        // A full buffer is handed over as it is. A short read is copied, so that it does not keep a large one alive.
        scratch.delete(fd);
        resolve(bytes);
      } else resolve(Buffer.from(bytes.subarray(0, error ? 0 : length)));
    });
  });
}
