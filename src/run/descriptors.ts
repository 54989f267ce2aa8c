import { fstatSync, readdirSync, readlinkSync } from "node:fs";

const RUNTIME_OWN = /^anon_inode:|^\/proc\/\d+\/|^\/dev\/urandom$|^\/sys\//;

/** The descriptors above 2 that cartoon was given, as in `diff <(a) <(b)`. To be asked before any file is opened. */
export function inheritedDescriptors(): number[] {
  // Deno leaves them open for a child by itself.
  if (process.platform === "win32" || !process.versions.bun) return [];
  try {
    return readdirSync("/dev/fd").map(Number).filter((fd) => fd > 2 && isGiven(fd));
  } catch {
    return [];
  }
}

function isGiven(fd: number): boolean {
  try {
    if (process.platform === "linux") return !RUNTIME_OWN.test(readlinkSync(`/dev/fd/${fd}`));
    // A kqueue shows as a pipe without permissions.
    return (fstatSync(fd).mode & 0o777) !== 0;
  } catch {
    return false;
  }
}

/** Whether our stdout and stderr are one destination, so that one pipe for both keeps the exact order. */
export function streamsAreMerged(): boolean {
  try {
    const [out, err] = [fstatSync(1), fstatSync(2)];
    return process.platform !== "win32" && out.dev === err.dev && out.ino === err.ino;
  } catch {
    return false;
  }
}
