// The one place that uses a runtime's own API: a pipe from libc costs a third of one from mkfifo.

const O_CLOEXEC = 0o2000000;

interface Ffi {
  dlopen(library: string, symbols: object): { symbols: { pipe2(ends: Int32Array, flags: number): number } };
}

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
