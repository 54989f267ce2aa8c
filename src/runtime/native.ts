// The one place that uses Bun's own API, each time for a measured gain. It imports nothing, so it costs nothing to load.

const O_CLOEXEC = 0o2000000;

interface Ffi {
  dlopen(library: string, symbols: object): { symbols: { pipe2(ends: Int32Array, flags: number): number } };
}

declare const Bun: {
  file(source: string | number): { stream(): ReadableStream<Uint8Array> };
  CryptoHasher: new (algorithm: string) => { update(text: string): { digest(encoding: "hex"): string } };
};

let pipe2: ((ends: Int32Array, flags: number) => number) | undefined;

/** The two ends of a new pipe, where the runtime can make one. That costs a third of one from mkfifo. */
export function nativePipe(): [number, number] | undefined {
  if (!process.versions.bun || process.platform !== "linux") return undefined;
  try {
    // musl's loader answers to glibc's name too.
    pipe2 ??= (process.getBuiltinModule("bun:ffi") as Ffi)
      .dlopen("libc.so.6", { pipe2: { args: ["ptr", "i32"], returns: "i32" } }).symbols.pipe2;
  } catch {
    return undefined;
  }
  const ends = new Int32Array(2);
  return pipe2(ends, O_CLOEXEC) === 0 ? [ends[0], ends[1]] : undefined;
}

/**
 * A reader that waits in the event loop, where the runtime has one. Bun has only a thread a core for `fs.read`, so two
 * reads that wait on quiet pipes would stop every other file operation.
 */
export function nativeReader(fd: number): ReadableStreamDefaultReader<Uint8Array> | undefined {
  return process.versions.bun ? Bun.file(fd).stream().getReader() : undefined;
}

/** A function that gives the next bytes on stdin. Loading `process.stdin` would double the time of an idle hook. */
export function stdinReader(): () => Promise<Uint8Array | undefined> {
  const reader = nativeReader(0);
  if (reader) return async () => (await reader.read()).value;
  const chunks = process.stdin[Symbol.asyncIterator]();
  return async () => (await chunks.next()).value;
}

/** In hexadecimal. Loading `node:crypto` would be a tenth of the time of a cached manifest. */
export function sha256(text: string): string {
  const hash = process.versions.bun
    ? new Bun.CryptoHasher("sha256")
    : process.getBuiltinModule("node:crypto").createHash("sha256");
  return hash.update(text).digest("hex");
}

/** `Bun.gc` would also hand the freed pages back, and getting them again costs a tenth of a long run. */
export function collectGarbage(): void {
  if (process.versions.bun) (process.getBuiltinModule("bun:jsc") as { fullGC(): void }).fullGC();
}
