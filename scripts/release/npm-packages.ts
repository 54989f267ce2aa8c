import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import wrap from "../../npm/package.json" with { type: "json" };
import { PLATFORMS } from "../../npm/platforms.ts";
import { ROOT } from "../compile.ts";
import { run } from "./run.ts";

const { version, license, description, engines } = manifest;

/** The package.json of the package that holds a platform's binary. */
export function platformManifest(
  platform: string,
): { name: string } & Record<string, unknown> {
  const { os, cpu, libc } = PLATFORMS[platform];
  return {
    name: `${wrap.name}-${platform}`,
    version,
    description: `The cartoon binary for ${platform}, which ${wrap.name} installs`,
    license,
    os: [os],
    cpu: [cpu],
    libc: libc && [libc],
    preferUnplugged: true,
  };
}

/** Packs the folder with a platform's binary into `out`. */
export function packPlatform(
  platform: string,
  folder: string,
  out: string,
): Promise<void> {
  return pack(folder, platformManifest(platform), out);
}

/** Builds the library, the launcher and the install script in `folder`, and packs them into `out`. */
export async function packMain(folder: string, out: string): Promise<void> {
  const build = (...args: string[]) => run(ROOT, process.execPath, "build", "--target=node", ...args);
  const lib = join(folder, "lib");
  await Promise.all([
    build("--library", "--splitting", "src/mod.ts", `--outdir=${lib}`),
    build(
      "--format=cjs",
      "npm/launcher.ts",
      `--outfile=${join(folder, wrap.bin.cartoon)}`,
    ),
    build(
      "--format=cjs",
      "npm/install.ts",
      `--outfile=${join(folder, "install.cjs")}`,
    ),
  ]);
  chmodSync(join(folder, wrap.bin.cartoon), 0o755);
  // Node reads the launcher, with its odd extension, only outside a package of modules.
  writeFileSync(join(lib, "package.json"), '{ "type": "module" }\n');
  rmSync(join(lib, "LICENSE"));
  copyFileSync(join(ROOT, "src/tokens/o200k.bin"), join(lib, "o200k.bin"));
  copyFileSync(join(ROOT, "npm/README.md"), join(folder, "README.md"));
  const binaries = Object.keys(PLATFORMS).map((
    platform,
  ) => [platformManifest(platform).name, version]);
  const optionalDependencies = Object.fromEntries(binaries);
  await pack(folder, {
    ...wrap,
    version,
    description,
    license,
    engines,
    optionalDependencies,
  }, out);
}

async function pack(
  folder: string,
  packageJson: object,
  out: string,
): Promise<void> {
  writeFileSync(
    join(folder, "package.json"),
    `${JSON.stringify(packageJson, null, 2)}\n`,
  );
  await run(
    folder,
    "npm",
    "pack",
    "--loglevel=error",
    `--pack-destination=${out}`,
  );
}
