import { globSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Agent, SettingsPlaces } from "../agent.ts";

export interface FoundFile {
  path: string;
  text: string;
}

/** An agent's settings files that exist, the one that outranks the others first. */
export function findSettings(agent: Agent, cwd = process.cwd(), places = agent.settings): FoundFile[] {
  const { system = [], project = [], user = [] }: SettingsPlaces = places ?? {};
  const paths = [
    ...system.flatMap((pattern) => matching("/", pattern)),
    ...projectFolders(cwd).flatMap((folder) => project.flatMap((pattern) => matching(folder, pattern))),
    ...user.flatMap((pattern) => matching(agent.userFolder(), pattern)),
  ];
  return paths.flatMap((path) => {
    try {
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? { path, text: readFileSync(path, "utf8") } : [];
    } catch {
      // The agent cannot read it either.
      return [];
    }
  });
}

/** A number that a JSON or TOML setting gives, found without the cost of loading a parser. */
export function numberSetting(agent: Agent, key: string): number | undefined {
  const setting = new RegExp(String.raw`^(?![ \t]*(?:#|//)).*?\b${key}"?\s*[:=]\s*([1-9][\d_]*)`, "m");
  const digits = findSettings(agent).map(({ text }) => setting.exec(text)?.[1]).find(Boolean);
  return digits ? Number(digits.replaceAll("_", "")) : undefined;
}

function matching(folder: string, pattern: string): string[] {
  if (!pattern.includes("*")) return [join(folder, pattern)];
  try {
    return globSync(pattern, { cwd: folder }).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The folders that the agent's project may be: this one and those above it. The home holds the user's settings. */
function projectFolders(folder: string): string[] {
  return folder === homedir() || dirname(folder) === folder ? [] : [folder, ...projectFolders(dirname(folder))];
}
