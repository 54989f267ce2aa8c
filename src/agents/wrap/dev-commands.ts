import { ADAPTERS } from "../../../adapters/mod.ts";
import type { Config } from "../../config/types.ts";

export type WrapConfig = Pick<Config, "commands">;

/** The one list of dev-loop commands, as leading words: the adapters' and the user's. */
export function devCommands(config: WrapConfig): string[] {
  return [...ADAPTERS.map(({ commands }) => commands), configuredCommands(config, true)].flat();
}

/** The names whose `[command.<name>]` section sets `wrap` so. */
export function configuredCommands({ commands }: WrapConfig, wrap: boolean): string[] {
  return [...commands.keys()].filter((name) => commands.get(name)!.wrap === wrap);
}
