import { dirname, join } from "node:path";
import { configFile } from "../../config/paths.ts";
import type { Config } from "../../config/types.ts";
import { mayContain } from "../../runtime/native.ts";

/** The part of the configuration that decides whether a hook has anything to do. */
export type HookConfig = Pick<Config, "compress" | "tokenjuice" | "commands">;

/** UTF-16 and escapes could hide the words. */
const CONCERNS_HOOKS = /fold|wrap|extra_tools|\0|\\[uUx]/;

/** Parses the configuration only if it says something that concerns hooks, which few do. */
export async function hookConfig(cwd?: string): Promise<HookConfig> {
  for (const path of [configFile(), ...cwd ? projectFiles(cwd) : []]) {
    if (await mayContain(path, CONCERNS_HOOKS)) return (await import("../../config/load-config.ts")).loadConfig(cwd);
  }
  return { compress: {}, tokenjuice: {}, commands: new Map() };
}

function projectFiles(folder: string): string[] {
  return [join(folder, ".cartoon.toml"), ...dirname(folder) === folder ? [] : projectFiles(dirname(folder))];
}
