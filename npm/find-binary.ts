import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { binaryName, thisPlatform } from "./platforms.ts";

/** The binary that npm installed for this machine, seen from the running script. */
export function findBinary(): string {
  const platform = thisPlatform();
  if (!platform) {
    throw new Error(
      `there is no binary for ${process.platform} on ${process.arch}`,
    );
  }
  const name = `cartoon-wrap-${platform}`;
  try {
    return createRequire(realpathSync(process.argv[1])).resolve(
      `${name}/${binaryName(platform)}`,
    );
  } catch {
    throw new Error(
      `the package ${name} is missing; install its file from the release that cartoon-wrap came from`,
    );
  }
}
