import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { Consumer } from "./drain-pipe.ts";
import { readChunk } from "./read-chunk.ts";

/** Reads a saved or piped log to its end. UTF-16, which PowerShell writes, arrives as UTF-8 unless it is wanted `raw`. */
export async function readLog(fd: number, raw: boolean, consume: Consumer): Promise<void> {
  let bytes = await readChunk(fd);
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  const decoder = raw || encoding === "utf-8" ? undefined : new TextDecoder(encoding);
  while (bytes.length > 0 && await consume(decoder ? Buffer.from(decoder.decode(bytes, { stream: true })) : bytes)) {
    bytes = await readChunk(fd);
  }
}
