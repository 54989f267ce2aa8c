import { devCommands, type WrapConfig } from "./dev-commands.ts";

/** Whether a shell string so much as names a dev-loop program and its task. It spares all others the shell parser. */
export function mayWrap(script: string, config: WrapConfig): boolean {
  const text = script.toLowerCase();
  const words = new Set(text.split(/[\s;&|()'"\\/@]/));
  const named = (word: string) => word.length === 1 ? words.has(word) : text.includes(word);
  // One search of the whole list for each word is far cheaper than a step for each entry.
  const list = `\n${[...devCommands(config), "bun run"].join(" \n")} `.toLowerCase().replaceAll("/", "\n");
  return [...words].some((word) =>
    list.split(`\n${word} `).slice(1).some((rest) => named(rest.split("\n", 1)[0].trim().split(" ").at(-1)!))
  );
}
