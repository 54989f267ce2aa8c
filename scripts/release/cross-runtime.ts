import { execFileSync } from "node:child_process";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { PLATFORMS } from "../../npm/platforms.ts";
import type { CompileOptions } from "../compile.ts";

/** Installs another platform's Bun from its npm package, under `folder`. */
export function crossRuntime(
  platform: string,
  folder: string,
): CompileOptions["cross"] {
  const name = `@oven/bun-${platform.replace("arm64", "aarch64")}`;
  // Without --force, npm refuses a package for another system.
  const flags = [
    "--force",
    "--ignore-scripts",
    "--no-save",
    "--prefer-offline",
    "--loglevel=error",
  ];
  execFileSync("npm", [
    "install",
    ...flags,
    `--prefix=${folder}`,
    `${name}@${manifest.devDependencies.bun}`,
  ]);
  const program = PLATFORMS[platform].os === "win32" ? "bun.exe" : "bun";
  return {
    target: `bun-${platform}`,
    executablePath: join(folder, "node_modules", name, "bin", program),
  };
}
