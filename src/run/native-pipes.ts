// The one place that uses a runtime's own API. A pipe from libc costs a third of one from mkfifo. And Bun has only a
// thread a core for `fs.read`, so two reads that wait on quiet pipes would stop every other file operation.

const O_CLOEXEC = 0o2000000;

interface Ffi {
  dlopen(library: string, symbols: object): { symbols: { pipe2(ends: Int32Array, flags: number): number } };
}

declare const Bun: { file(fd: number): { stream(): ReadableStream<Uint8Array> } };

let pipe2: ((ends: Int32Array, flags: number) => number) | undefined;

/** The two ends of a new pipe, where the runtime can make one. */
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

/** A reader that waits in the event loop, where the runtime has one. */
export function nativeReader(fd: number): ReadableStreamDefaultReader<Uint8Array> | undefined {
  return process.versions.bun ? Bun.file(fd).stream().getReader() : undefined;
}
