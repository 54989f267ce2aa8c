// Finds the adapters that users have written as TOML files.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { AdapterEntry } from "../../../adapters/types.ts";
import { findUpwards } from "../../config/load-config.ts";
import { configFolder } from "../../config/paths.ts";
import type { Plan } from "../../shell/plan.ts";
import { messageOf } from "../../text/message-of.ts";
import type { AdapterFile, AdapterPath } from "./file.ts";

/** Each file is parsed for every run, and its warning shown. */
const MAX_FILES = 40;

export function isAdapterName(path: string): boolean {
  return /\.toml$/i.test(path);
}

/** The user's files, and then those of the nearest project. A folder that cannot be read adds to `warnings`. */
export function findAdapterFiles(cwd: string, warnings: string[]): AdapterPath[] {
  const own = join(configFolder(), "adapters");
  const [project] = findUpwards(cwd, join(".cartoon", "adapters"));
  return [own, project].filter((folder) => folder && existsSync(folder)).flatMap((folder) => {
    try {
      const names = readdirSync(folder).filter(isAdapterName).sort();
      if (names.length > MAX_FILES) warnings.push(`${folder}: only the first ${MAX_FILES} files are read`);
      return names.slice(0, MAX_FILES).map((name) => ({ path: join(folder, name), isProject: folder !== own }));
    } catch (error) {
      warnings.push(`${folder}: ${messageOf(error)}`);
      return [];
    }
  });
}

/**
 * The users' adapters that may apply to a command. Each bad file adds to `warnings`. A caller with many commands
 * passes the same `parsed` each time, so that the files are read once.
 */
export async function loadUserAdapters(
  cwd: string,
  plan: Plan,
  warnings: string[],
  parsed = new Map<string, AdapterFile[]>(),
): Promise<AdapterEntry[]> {
  // A project may not edit what is read of it.
  const paths = findAdapterFiles(cwd, warnings).filter(({ isProject }) => !isProject || !plan.viewer);
  if (paths.length === 0) return [];
  const { readAdapterFiles } = await import("./file.ts");
  const { isCalled, toEntry } = await import("./reader.ts");
  const key = paths.map(({ path }) => path).join("\0");
  if (!parsed.has(key)) parsed.set(key, readAdapterFiles(paths, warnings));
  return parsed.get(key)!
    .map((file) => toEntry(file, isCalled(file, plan)))
    .filter(({ readsAll, cues }) => readsAll || cues.length > 0);
}
