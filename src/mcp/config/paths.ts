import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Where mcptoon keeps the user's files: `~/.mcptoon`, unless it has been set up elsewhere. */
export function userFolder(): string {
  const { MCPTOON_HOME, XDG_CONFIG_HOME } = process.env;
  if (MCPTOON_HOME) return MCPTOON_HOME;
  const usual = join(homedir(), ".mcptoon");
  const xdg = XDG_CONFIG_HOME && join(XDG_CONFIG_HOME, "mcptoon");
  return xdg && !existsSync(join(usual, "config.json")) && existsSync(join(xdg, "config.json")) ? xdg : usual;
}

export const userFile = (): string => process.env.MCPTOON_CONFIG_FILE || join(userFolder(), "config.json");
export const projectFile = (cwd: string): string => join(cwd, ".mcptoon.json");

/** The files that exist, each overriding the one before. */
export const userFiles = (): string[] => [join(userFolder(), "config.toml"), userFile()].filter(existsSync);
export const projectFiles = (cwd: string): string[] =>
  [join(cwd, ".mcptoon.toml"), projectFile(cwd)].filter(existsSync);
