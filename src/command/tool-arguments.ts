import type { AdapterEntry } from "../../adapters/types.ts";
import { startsWith } from "./unwrap.ts";

/** The arguments that an unwrapped command gives an adapter's tool; undefined where it runs something else. */
export function toolArguments(entry: AdapterEntry, command: readonly string[]): string[] | undefined {
  const words = entry.commands.map((name) => name.split(" ")).find((words) => startsWith(command, words));
  return words && command.slice(words.length);
}
