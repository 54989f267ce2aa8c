/** A system that a binary is built for. The first three are npm's names for it. */
export interface Platform {
  os: "linux" | "darwin" | "win32";
  cpu: "x64" | "arm64";
  libc?: "glibc" | "musl";
}

/** By the name that archives and packages carry. */
export const PLATFORMS: Record<string, Platform> = {
  "linux-x64": { os: "linux", cpu: "x64", libc: "glibc" },
  "linux-x64-musl": { os: "linux", cpu: "x64", libc: "musl" },
  "linux-arm64": { os: "linux", cpu: "arm64", libc: "glibc" },
  "linux-arm64-musl": { os: "linux", cpu: "arm64", libc: "musl" },
  "darwin-x64": { os: "darwin", cpu: "x64" },
  "darwin-arm64": { os: "darwin", cpu: "arm64" },
  "windows-x64": { os: "win32", cpu: "x64" },
};

export function binaryName(platform: string): string {
  return PLATFORMS[platform].os === "win32" ? "cartoon.exe" : "cartoon";
}

/** The platform that this process runs on, if there is a binary for it. */
export function thisPlatform(): string | undefined {
  const { header } = process.report.getReport() as {
    header: { glibcVersionRuntime?: string };
  };
  const ownLibc = header.glibcVersionRuntime ? "glibc" : "musl";
  return Object.entries(PLATFORMS).find(([, { os, cpu, libc = ownLibc }]) => {
    return os === process.platform && cpu === process.arch && libc === ownLibc;
  })?.[0];
}
