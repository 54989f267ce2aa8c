import type { DirectCall } from "../types.ts";

const EXTENSIONS = ["js", "mjs", "cjs", "ts", "mts", "cts", "json"];
const IMPORTED = /\b(?:from|import|require)[\s(]*["']([^"'\n]+)["']/g;

/** The text of every configuration file with one of these names, whatever its extension. */
export function configText(call: DirectCall, ...names: string[]): string {
  return names.flatMap((name) => EXTENSIONS.flatMap((extension) => call.readConfig(`${name}.${extension}`))).join("\n");
}

/** Whether a configuration imports only modules that bring no settings with them. */
export function importsOnly(config: string, plain: RegExp): boolean {
  return [...config.matchAll(IMPORTED)].every(([, module]) => plain.test(module));
}

/** Whether the project has this version of a package or a later one. Undefined where it is installed elsewhere. */
export function isInstalled(call: DirectCall, name: string, major: number, minor: number): boolean | undefined {
  const [manifest = ""] = call.readConfig(`node_modules/${name}/package.json`);
  const version = /"version":\s*"(\d+)\.(\d+)/.exec(manifest);
  return version ? (Number(version[1]) - major || Number(version[2]) - minor) >= 0 : undefined;
}
