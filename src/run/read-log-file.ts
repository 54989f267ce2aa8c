import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Consumer, drainPipe } from "./drain-pipe.ts";

/** Reads a saved or piped log to its end. UTF-16, which PowerShell writes, arrives as UTF-8 unless it is wanted `raw`. */
export function readLog(fd: number, raw: boolean, consume: Consumer): Promise<void> {
  let decoder: TextDecoder | null | undefined = raw ? null : undefined;
  return drainPipe(fd, new Promise(() => {}), (bytes) => {
    if (decoder === undefined) {
      const encoding = getBOMEncoding(bytes) ?? "utf-8";
      decoder = encoding === "utf-8" ? null : new TextDecoder(encoding);
    }
    return consume(decoder ? Buffer.from(decoder.decode(bytes, { stream: true })) : bytes);
  });
}
