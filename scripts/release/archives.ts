import { rmSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { binaryName, PLATFORMS } from "../../npm/platforms.ts";
import { run } from "./run.ts";

/** Archives a platform's folder into `out`, and resolves to the archives' names. Small images have gzip but no xz. */
export async function writeArchives(
  platform: string,
  folder: string,
  out: string,
  quick: boolean,
): Promise<string[]> {
  const stem = `cartoon-${manifest.version}-${platform}`;
  const contents = [binaryName(platform), "LICENSE"];
  const level = quick ? "-1" : "-9";
  const { os, cpu } = PLATFORMS[platform];
  if (os === "win32") {
    rmSync(join(out, `${stem}.zip`), { force: true });
    await run(folder, "zip", level, join(out, `${stem}.zip`), ...contents);
    return [`${stem}.zip`];
  }
  const tar = async (extension: string, compressor: string) => {
    const name = `${stem}.tar.${extension}`;
    const flags = [
      "--owner=0",
      "--group=0",
      "--numeric-owner",
      `--use-compress-program=${compressor}`,
    ];
    await run(folder, "tar", ...flags, "-cf", join(out, name), ...contents);
    return name;
  };
  // One thread makes one block, which is smallest. xz's filter for arm64 code is too new for many systems to read.
  const xz = `xz -T1 ${cpu === "x64" ? "--x86" : ""} --lzma2=preset=${quick ? "0" : "9e"}`;
  return await Promise.all([tar("xz", xz), tar("gz", `gzip ${level}`)]);
}
