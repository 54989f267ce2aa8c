import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

function xdg(variable: string, fallback: string): string {
  const folder = process.env[variable];
  return join(folder && isAbsolute(folder) ? folder : join(homedir(), fallback), "cartoon");
}

export const configFolder = (): string => xdg("XDG_CONFIG_HOME", ".config");
export const stateFolder = (): string => xdg("XDG_STATE_HOME", ".local/state");
export const cacheFolder = (): string => xdg("XDG_CACHE_HOME", ".cache");
export const configFile = (): string => join(configFolder(), "config.toml");
