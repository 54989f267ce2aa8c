import type { DirectCall } from "../types.ts";

const EXTENSIONS = ["js", "mjs", "cjs", "ts", "mts", "cts", "json"];

/** The text of every configuration file with one of these names, whatever its extension. */
export function configText(call: DirectCall, ...names: string[]): string {
  return names.flatMap((name) => EXTENSIONS.flatMap((extension) => call.readConfig(`${name}.${extension}`))).join("\n");
}

/** The version of a package in the project, as major + minor / 100. NaN where it is installed elsewhere. */
export function installedVersion(call: DirectCall, name: string): number {
  const [manifest = ""] = call.readConfig(`node_modules/${name}/package.json`);
  const [, major, minor] = /"version":\s*"(\d+)\.(\d+)/.exec(manifest) ?? [];
  return Number(major) + Number(minor) / 100;
}
