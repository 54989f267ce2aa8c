import { read } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { codeOf } from "../text/message-of.ts";

/** Takes output. False means that nobody reads it any more. */
export type Consumer = (bytes: Buffer) => Promise<boolean>;

const CHUNK_BYTES = 1 << 18;
const RETRY_MS = 10;

const scratch = new Map<number, Buffer>();

/** The next bytes of a descriptor; none at its end. */
export function readChunk(fd: number): Promise<Buffer> {
  if (!scratch.has(fd)) scratch.set(fd, Buffer.allocUnsafe(CHUNK_BYTES));
  const bytes = scratch.get(fd)!;
  return new Promise((resolve, reject) => {
    read(fd, bytes, 0, bytes.length, null, (error, length) => {
      if (codeOf(error) === "EAGAIN") setTimeout(() => resolve(readChunk(fd)), RETRY_MS);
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

/** Reads a saved or piped log to its end. UTF-16, which PowerShell writes, arrives as UTF-8 unless it is wanted `raw`. */
export async function readLog(fd: number, raw: boolean, consume: Consumer): Promise<void> {
  let bytes = await readChunk(fd);
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  const decoder = raw || encoding === "utf-8" ? undefined : new TextDecoder(encoding);
  while (bytes.length > 0 && await consume(decoder ? Buffer.from(decoder.decode(bytes, { stream: true })) : bytes)) {
    bytes = await readChunk(fd);
  }
}
