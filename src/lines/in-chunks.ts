const CHUNK_BYTES = 1 << 16;

/** Finished output in the portions that a pipe would give, so that it is never all split into rows at once. */
export function* inChunks(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
