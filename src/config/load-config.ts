import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { configFile } from "./paths.ts";
import type { Config } from "./settings.ts";

/** The user's configuration, under that of the project which `cwd` lies in. It never throws. */
export async function loadConfig(cwd?: string): Promise<Config> {
  const config: Config = {
    keepRuns: 50,
    maxArchiveMb: 50,
    compress: {},
    tokenjuice: {},
    mcp: {},
    commands: new Map(),
    warnings: [],
  };
  const user = configFile();
  const project = cwd && findUpwards(cwd, ".cartoon.toml")[0];
  if (project) config.project = { folder: dirname(project), commands: new Map() };
  for (const path of [existsSync(user) && user, project]) {
    if (path) await (await import("./parse-config.ts")).parseConfig(path, config, path !== user);
  }
  return config;
}

/** Each file of this name from a folder upwards, nearest first. */
export function findUpwards(folder: string, name: string): string[] {
  const parent = dirname(folder);
  const above = parent === folder ? [] : findUpwards(parent, name);
  return existsSync(join(folder, name)) ? [join(folder, name), ...above] : above;
}
